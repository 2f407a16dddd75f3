# The sentence stage of the published recipe (SignSense). Embed with: --windows sliding
# --pooled false. Give the word stage's folder as --model_name_or_path.
max_embeddings: 320
max_tokens: 128
per_device_train_batch_size: 24
learning_rate: 5.0e-4
warmup_steps: 600
lr_scheduler_type: cosine
num_train_epochs: 10
decoding: sample
