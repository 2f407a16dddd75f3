# SignSense's encoder. They started from Kinetics-600 weights, which do not come with Signscribe:
# name a checkpoint with --model_name_or_path. The frame count and the rate are our choice.
variant: a2
image_size: 224
num_frames: 32
frame_choice: even
view: centre

min_clips_per_word: 27
max_clips_per_word: 50
mirrored_clips_per_word: 2

# The mirrored clips are their only augmentation.
horizontal_flip: 0
rotation: 0
elastic_alpha: 0
distortion: 0
autocontrast: 0
inversion: 0
label_smoothing_factor: 0

per_device_train_batch_size: 4
gradient_accumulation_steps: 2
unfreeze_epochs: 2
num_train_epochs: 10
lr_scheduler_type: cosine
warmup_steps: 0
learning_rate: 1.0e-3
