# The PPG-to-mel decoder of VTN and PPG-VC, at the CPU size.
vc: ppg2mel
vc_conf: {width: 192}
max_epoch: 10
