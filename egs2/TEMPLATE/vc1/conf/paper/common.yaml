# The paper's frontend, vocoder and recogniser. They need `make -C tools extras`, and a GPU.
frontend: ppg_sxliu
mel_conf: {n_fft: 1024, hop_length: 256, n_mels: 80, fmin: 80, fmax: 7600}
vocoder: parallel_wavegan
scorer: s1_wer
scorer_conf: {recogniser: facebook/wav2vec2-large-960h-lv60-self}

batch_type: sorted
batch_size: 16
num_iters_per_epoch: 1000
optim: adam
optim_conf: {lr: 0.00008}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 4000}
grad_clip: 1.0
num_workers: 2
log_interval: 100
