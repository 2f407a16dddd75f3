# A small VideoMAE that one CPU core trains in minutes. It proves the code, and is not for use.
# Each token is a quarter of one frame: a whole hand, or half of the body.
from_scratch: true
config_overrides: patch_size=32,tubelet_size=1,hidden_size=160,intermediate_size=320,num_hidden_layers=3,num_attention_heads=5,initializer_range=0.05
learning_rate: 2.0e-3
layer_decay: 1
num_train_epochs: 55
eval_steps: 276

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
gradient_accumulation_steps: 1
mixed_precision: bf16
