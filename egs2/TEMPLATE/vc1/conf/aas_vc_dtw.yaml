# AAS-VC with a head that predicts PPG-DTW(S1, SS) at each source frame (section 5.2.2 of the paper).
vc: aas_vc
vc_conf:
  breakdown_weight: 1.0
  encoder_width: 192
  decoder_width: 192
  encoder: {type: convnext, layers: 4, dropout: 0.2}
  decoder: {type: convnext, layers: 4}
aligner: aas
max_epoch: 12
