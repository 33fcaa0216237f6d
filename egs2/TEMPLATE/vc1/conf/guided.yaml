# The voice of script-guided feedback: AAS-VC from the script's phonemes. Train it with --tgt ss.
vc: aas_vc
vc_conf:
  encoder_width: 128
  decoder_width: 192
  encoder: {type: convnext, layers: 4, kernel: 5, dropout: 0.1}
  decoder: {type: convnext, layers: 6}
  input_reduction: 1
  token_reduction: 1
  feature_masking: 0
  tempo_jitter: 0
  phone_weight: 0
aligner: aas
source_kind: script
max_epoch: 6
