"""Train the landmark encoder on a dataset of words."""

import dataclasses

import numpy as np
import torch
from accelerate import Accelerator
from torch.nn.functional import cross_entropy

from signscribe.models.landmarks import LandmarkConfig, LandmarkModel
from signscribe.options import option, run
from signscribe.processors.base import Inputs
from signscribe.processors.landmarks import LandmarkProcessor
from trainers.landmark_augmentation import augment
from trainers.loop import train
from trainers.options import TrainingOptions
from trainers.recipe import Batch
from trainers.words import WordRecipe

STORED_STEPS = 48  # of each training clip, for the time warp to choose from


@dataclasses.dataclass(kw_only=True)
class LandmarkOptions(TrainingOptions):
    num_train_epochs: float = 60
    per_device_train_batch_size: int = 128
    per_device_eval_batch_size: int = 128
    learning_rate: float = 3e-3
    weight_decay: float = 0.05

    steps: int = option(16, "how many moments of a sign the model reads")
    hidden_size: int = 192
    layers: str = option("ccacca", "a letter a layer: c for convolution, a for attention")
    dropout: float = 0.1
    drop_path: float = 0.1
    label_smoothing_factor: float = 0.1
    augmentation: float = option(1.0, "the strength of the random changes")
    one_handed: float = option(0.2, "the share of clips that lose their weaker hand")


class LandmarkRecipe(WordRecipe):
    options: LandmarkOptions

    def __init__(self, options: LandmarkOptions, accelerator: Accelerator) -> None:
        super().__init__(options, accelerator, LandmarkProcessor(options.steps))
        dense = LandmarkProcessor(STORED_STEPS)
        self.points = torch.from_numpy(np.array([dense(c)["points"] for c in self.train_clips]))
        self._validation = [self.processor(clip) for clip in self.validation_clips]
        self.model = LandmarkModel(
            LandmarkConfig(
                options.hidden_size,
                options.layers,
                options.dropout,
                options.drop_path,
                **self.label_settings,
            )
        )

    def batch(self, rows: np.ndarray) -> Batch:
        options = self.options
        points = augment(self.points[rows], options.steps, options.augmentation, options.one_handed)
        return {"points": points, "labels": self.train_labels[rows]}

    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        logits, smoothing = model(batch["points"]).logits, self.options.label_smoothing_factor
        return cross_entropy(logits, batch["labels"], label_smoothing=smoothing)

    def validation_inputs(self, row: int) -> Inputs:
        return self._validation[row]


def main(options: LandmarkOptions) -> None:
    train(LandmarkRecipe, options)


if __name__ == "__main__":
    run(main, LandmarkOptions)
