# VTN at its published size, from PPG to PPG. Use it with --pretrain true or --init_param.
vc: vtn
vc_conf:
  width: 384
  heads: 4
  units: 1536
  convolution_layers: 0
  encoder_layers: 6
  decoder_layers: 6
  input_reduction: 4
  reduction: 4
  prenet_width: 256
  dropout: 0.1
  postnet_layers: 5
  feature_masking: 0
  tempo_jitter: 0
  guided_sigma: 0.4
  guided_weight: 1.0
  phone_weight: 0
target_kind: ppg
max_epoch: 50
