# The word stage of the published recipe (SignSense). Embed with: --windows whole --pooled false
model_name_or_path: google-t5/t5-base
projection: linear
max_embeddings: 265
max_tokens: 128
per_device_train_batch_size: 32
learning_rate: 1.0e-4
warmup_steps: 50
lr_scheduler_type: cosine
num_train_epochs: 15
decoding: sample
