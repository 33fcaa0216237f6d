# AAS-VC from Parakeet's phonemes. Each is a single channel, so none is masked.
vc: aas_vc
vc_conf:
  encoder_width: 128
  decoder_width: 192
  encoder: {type: convnext, layers: 4, dropout: 0.1}
  decoder: {type: convnext, layers: 6}
  token_reduction: 1
  feature_masking: 0
aligner: aas
batch_size: 8
max_epoch: 14
