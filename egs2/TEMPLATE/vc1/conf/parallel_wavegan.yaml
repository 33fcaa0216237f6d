# A small Parallel WaveGAN, in that package's format; the mel settings come from common.yaml.
# It proves the path on a CPU. For good sound, train conf/paper/parallel_wavegan.yaml on a GPU.
generator_params:
  {in_channels: 1, out_channels: 1, kernel_size: 3, layers: 10, stacks: 1, residual_channels: 24,
   gate_channels: 48, skip_channels: 24, aux_channels: 80, aux_context_window: 2,
   upsample_params: {upsample_scales: [4, 4, 4, 4]}}
discriminator_params: {layers: 6, conv_channels: 24}
stft_loss_params: {fft_sizes: [1024, 2048, 512], hop_sizes: [120, 240, 50], win_lengths: [600, 1200, 240]}
lambda_adv: 4.0
batch_size: 4
batch_max_steps: 4096
num_workers: 0
pin_memory: false
generator_optimizer_type: Adam
generator_optimizer_params: {lr: 0.001, eps: 1.0e-6}
generator_scheduler_params: {step_size: 1000, gamma: 0.5}
generator_grad_norm: 10
discriminator_optimizer_type: Adam
discriminator_optimizer_params: {lr: 0.0005, eps: 1.0e-6}
discriminator_scheduler_params: {step_size: 1000, gamma: 0.5}
discriminator_grad_norm: 1
discriminator_train_start_steps: 1500
train_max_steps: 2000
save_interval_steps: 250
eval_interval_steps: 500
log_interval_steps: 50
num_save_intermediate_results: 1
