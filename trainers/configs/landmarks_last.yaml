# The shipped model's last run. Give the run of landmarks_more.yaml as --model_name_or_path.
train_on_validation: true
num_train_epochs: 12
learning_rate: 1.5e-3
dropout: 0.3
drop_path: 0.2
feature_dropout: 0.12
logit_scale: 13
label_smoothing_factor: 0.25
augmentation: 1.25
one_handed: 0.25
eval_steps: 500
frequent_words: everyday
count_prior: 0.5
