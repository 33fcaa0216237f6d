aligner: aas
aligner_conf: {}
features:
  source:
    dim: 800
    hop_length: 320
    kind: ppg
    made_with:
      frontend: ppg
      layer: 9
      model: facebook/wav2vec2-base-960h
  target:
    dim: 80
    hop_length: 256
    kind: mel
    made_with:
      fmax: 7600
      fmin: 80
      hop_length: 256
      n_fft: 1024
      n_mels: 80
frontend: ppg
frontend_conf:
  layer: 9
  model: facebook/wav2vec2-base-960h
mel_conf:
  fmax: 7600
  fmin: 80
  hop_length: 256
  n_fft: 1024
  n_mels: 80
shadowers: []
vc: aas_vc
vc_conf:
  decoder:
    layers: 4
    type: convnext
  decoder_width: 192
  encoder:
    dropout: 0.2
    layers: 4
    type: convnext
  encoder_width: 192
