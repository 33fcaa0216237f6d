# AAS-VC at the CPU size: ConvNeXt blocks on each side of the aligner.
vc: aas_vc
vc_conf:
  encoder_width: 192
  decoder_width: 192
  encoder: {type: convnext, layers: 4, dropout: 0.2}
  decoder: {type: convnext, layers: 4}
aligner: aas
max_epoch: 4
