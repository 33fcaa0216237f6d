# VTN at the CPU size, from PPG to PPG. Stage 4 trains the decoder that takes its output to mel.
vc: vtn
vc_conf:
  width: 192
  heads: 4
  decoder_layers: 3
  reduction: 2
  prenet_dropout: 0.3
  feature_masking: 0.1
  copy_source: true
  window: 3
  max_ratio: 3.0
target_kind: ppg
max_epoch: 24
