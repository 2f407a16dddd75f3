# The model that ships. docs/training.md has the commands around it.
hidden_size: 256
num_train_epochs: 120
learning_rate: 5e-3
dropout: 0.15
drop_path: 0.15
mixup_alpha: 0.5
augmentation: 1.1
one_handed: 0.25
mixed_precision: bf16
eval_steps: 720
frequent_words: everyday
