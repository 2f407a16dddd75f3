# A small MoViNet that one CPU core trains in minutes. It proves the code, and is not for use.
variant: mini
learning_rate: 2.0e-3
num_train_epochs: 8
eval_steps: 184

num_frames: 8
image_size: 64
view: hands
frame_choice: span
horizontal_flip: 0.5
rotation: 6
zoom: 0.08
shift: 0.03
elastic_alpha: 0
autocontrast: 0
inversion: 0
color_jitter: 0.3
landmark_weight: 8
teacher_weight: 2
per_device_train_batch_size: 32
per_device_eval_batch_size: 64
mixed_precision: bf16
