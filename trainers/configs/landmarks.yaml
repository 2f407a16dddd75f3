# The shipped model's first run. docs/training.md has the commands around it.
members: 3
embedding_size: 0
num_train_epochs: 80
learning_rate: 5e-3
dropout: 0.1
drop_path: 0.1
mixup_alpha: 0.5
augmentation: 1.1
one_handed: 0.25
eval_steps: 770
frequent_words: everyday
count_prior: 0.5
