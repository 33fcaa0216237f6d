# AAS-VC at the paper's size, with a head that predicts PPG-DTW(S1, SS) at each source frame.
vc: aas_vc
vc_conf:
  breakdown_weight: 1.0
  encoder_width: 384
  decoder_width: 1536
  encoder: {type: conformer, layers: 4, heads: 2, units: 1536, kernel: 15, dropout: 0.2}
  decoder: {type: conformer, layers: 4, heads: 2, units: 1536, kernel: 15, dropout: 0.2}
  input_reduction: 1
  token_reduction: 4
  durations: stochastic
  postnet_layers: 5
  feature_masking: 0
  tempo_jitter: 0
  aligner_weight: 2.0
  phone_weight: 0
aligner: aas
max_epoch: 100
