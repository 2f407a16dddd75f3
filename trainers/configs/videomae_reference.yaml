# VideoMAE on WLASL as Cmotions published it: even frames and heavy augmentation.
# They give no optimiser settings, so those below are our choice.
model_name_or_path: MCG-NJU/videomae-base-finetuned-kinetics
frame_choice: even
view: centre

horizontal_flip: 0.4
rotation: 10
elastic_alpha: 30
distortion: 0.1
autocontrast: 0.2
inversion: 0.3
grayscale: 0

label_smoothing_factor: 0
layer_decay: 1
learning_rate: 5.0e-5
num_train_epochs: 30
