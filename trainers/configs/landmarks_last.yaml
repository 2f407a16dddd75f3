# The shipped model's last run. Give the run of landmarks.yaml as --model_name_or_path.
train_on_validation: true
num_train_epochs: 12
learning_rate: 1.5e-3
dropout: 0.15
drop_path: 0.15
mixup_alpha: 0.5
augmentation: 1.1
one_handed: 0.25
mixed_precision: bf16
eval_steps: 400
frequent_words: everyday
