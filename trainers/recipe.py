"""What a model must tell the shared loop."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator

from model_cards.model import Result, Task, write_model_card
from trainers.options import TrainingOptions

Batch = dict[str, Any]


class Recipe(ABC):
    """Its constructor loads the data and builds `model`, under the run's seed."""

    model: torch.nn.Module
    train_size: int
    best_metric: str  # the key of `validate` whose highest value chooses the model
    freezes_layers = False  # whether some parameters get no gradient on some steps
    # Attributes that worker processes do without: they are large, and some cannot be pickled.
    model_parts: tuple[str, ...] = ("model", "encoder", "accelerator")

    def __init__(self, options: TrainingOptions, accelerator: Accelerator) -> None:
        self.options, self.accelerator = options, accelerator

    def __getstate__(self) -> dict[str, Any]:
        """What worker processes are sent. They call only `order` and `batch`."""
        return {name: value for name, value in vars(self).items() if name not in self.model_parts}

    def order(self, random: np.random.Generator, batch_size: int) -> np.ndarray:
        """One epoch's training rows, in the order in which they fill the batches."""
        return random.permutation(self.train_size)

    @abstractmethod
    def batch(self, rows: np.ndarray) -> Batch:
        """Load and augment these training rows. Every random generator is seeded beforehand."""

    @abstractmethod
    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor: ...

    def optimizer(self) -> torch.optim.Optimizer:
        """AdamW, with no decay on biases and norms."""
        trained = [weight for weight in self.model.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [weight for weight in trained if weight.dim() > 1]},
            {"params": [weight for weight in trained if weight.dim() <= 1], "weight_decay": 0.0},
        ]
        return torch.optim.AdamW(
            groups, self.options.learning_rate, weight_decay=self.options.weight_decay
        )

    def before_step(self, epoch: float) -> None:  # noqa: B027
        """A place to freeze or unfreeze layers. It must depend on `epoch` alone, for resuming."""

    @abstractmethod
    def validate(self) -> dict[str, float]:
        """Every process calls this and gets the same figures. Empty without validation rows."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write a model that `from_pretrained` loads."""

    def finish(self, folder: Path) -> None:  # noqa: B027
        """Every process calls this once the best model lies in `folder`: report and card."""

    def write_card(self, folder: Path, task: Task, results: Sequence[Result], **facts: Any) -> None:
        """For `finish`. `facts` are further arguments of `write_model_card`."""
        if self.accelerator.is_main_process:
            options = self.options
            settings, hub_id = dataclasses.asdict(options), options.hub_model_id
            write_model_card(
                folder, task, options.dataset, results, settings=settings, hub_id=hub_id, **facts
            )
