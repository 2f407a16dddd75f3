# The sentence stage of the translator that ships. Give the word stage's folder as
# --model_name_or_path.
lora_rank: 16
dropout_rate: 0.0
embedding_noise: 3.5
per_device_train_batch_size: 32
per_device_eval_batch_size: 64
learning_rate: 2.0e-3
num_train_epochs: 4
eval_steps: 276
max_embeddings: 10
max_tokens: 40
carry_encoder: false
