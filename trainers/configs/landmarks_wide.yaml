# A whole recipe in one run, whose members share wide word vectors.
members: 3
layers: ccccc
num_train_epochs: 120
per_device_train_batch_size: 256
learning_rate: 6e-3
warmup_steps: 0.02
dropout: 0.3
drop_path: 0.15
feature_dropout: 0.12
logit_scale: 13
label_smoothing_factor: 0.25
augmentation: 1.25
one_handed: 0.25
eval_steps: 390
frequent_words: everyday
count_prior: 0.5
