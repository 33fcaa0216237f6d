# Parallel WaveGAN at its published size, in that package's format. It needs a GPU.
generator_params:
  {in_channels: 1, out_channels: 1, kernel_size: 3, layers: 30, stacks: 3, residual_channels: 64,
   gate_channels: 128, skip_channels: 64, aux_channels: 80, aux_context_window: 2,
   upsample_params: {upsample_scales: [4, 4, 4, 4]}}
discriminator_params: {layers: 10, conv_channels: 64}
stft_loss_params: {fft_sizes: [1024, 2048, 512], hop_sizes: [120, 240, 50], win_lengths: [600, 1200, 240]}
lambda_adv: 4.0
batch_size: 10
batch_max_steps: 15360
num_workers: 2
pin_memory: true
generator_optimizer_params: {lr: 0.0001, eps: 1.0e-6}
generator_scheduler_params: {step_size: 200000, gamma: 0.5}
generator_grad_norm: 10
discriminator_optimizer_params: {lr: 0.00005, eps: 1.0e-6}
discriminator_scheduler_params: {step_size: 200000, gamma: 0.5}
discriminator_grad_norm: 1
discriminator_train_start_steps: 100000
train_max_steps: 400000
save_interval_steps: 5000
eval_interval_steps: 1000
log_interval_steps: 100
num_save_intermediate_results: 4
