# Shared by every system. A system's own file is laid over this one, and --override over both.
frontend: parakeet # conf/ppg/ has the template's settings, with wav2vec2's PPG
mel_conf: {n_fft: 1024, hop_length: 256, n_mels: 80, fmin: 80, fmax: 7600}
# vocoder: unless named, piper for the simulated shadower's voice and griffin_lim for any other
scorer: s1_wer
scorer_conf: {recogniser: facebook/wav2vec2-base-960h, second_recogniser: openai/whisper-base}

# ESPnet's training options. An epoch is a fixed number of steps, whatever the corpus's size.
batch_type: sorted
batch_size: 16
num_iters_per_epoch: 500
optim: adamw
optim_conf: {lr: 0.002, betas: [0.9, 0.98], weight_decay: 0.05, fused: true}
scheduler: onecyclelr
scheduler_conf: {pct_start: 0.08, cycle_momentum: false, final_div_factor: 4}
grad_clip: 1.0
num_workers: 0
log_interval: 100
use_matplotlib: true
