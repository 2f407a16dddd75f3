# The word stage of the translator that ships.
model_name_or_path: google-t5/t5-small
projection: words
lora_rank: 16
dropout_rate: 0.0
per_device_train_batch_size: 32
per_device_eval_batch_size: 128
learning_rate: 2.0e-3
max_steps: 150
eval_steps: 150
max_tokens: 12
carry_encoder: false
similarity_model: none
