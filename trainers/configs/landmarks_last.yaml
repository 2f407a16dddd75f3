# The shipped model's last run. Give the run of landmarks.yaml as --model_name_or_path.
train_on_validation: true
num_train_epochs: 8
learning_rate: 1.5e-3
mixup_alpha: 0.5
augmentation: 1.1
one_handed: 0.25
eval_steps: 500
frequent_words: everyday
count_prior: 0.5
