# s3prl-vc's Taco2-AR decoder.
vc: taco2_ar
vc_conf: {width: 1024, layers: 2, dropout: 0.2}
batch_size: 6
optim: adamw
optim_conf: {lr: 0.0001}
max_epoch: 10
