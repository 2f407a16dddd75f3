"""Which rows each step trains on, and with what randomness.

Both follow from the seed and the step alone. So a resumed run equals an uninterrupted one, and
two processes equal one process that accumulates two batches.
"""

import math
import random
from collections.abc import Iterator

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from trainers.recipe import Batch, Recipe


def seed_everything(*key: int) -> None:
    seed = int(np.random.SeedSequence(key).generate_state(1)[0])
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)


class Batches(Dataset[Batch]):
    """All of a run's batches by number. A step takes one a process and accumulation."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, options = recipe, recipe.options
        self._size = min(options.per_device_train_batch_size, recipe.train_size)
        self._per_step = options.gradient_accumulation_steps * recipe.accelerator.num_processes
        self.steps_per_epoch = math.ceil(recipe.train_size / (self._size * self._per_step))
        epochs_in_steps = math.ceil(options.num_train_epochs * self.steps_per_epoch)
        self.steps = options.max_steps if options.max_steps > 0 else epochs_in_steps
        self._epoch: tuple[int, np.ndarray] | None = None

    def __getitem__(self, number: int) -> Batch:
        epoch, place = divmod(number, self.steps_per_epoch * self._per_step)
        seed = self._recipe.options.seed
        if self._epoch is None or self._epoch[0] != epoch:
            order = self._recipe.order(np.random.default_rng([seed, epoch]), self._size)
            # The last step is filled up from the epoch's start.
            self._epoch = (
                epoch,
                np.resize(order, (self.steps_per_epoch * self._per_step, self._size)),
            )
        seed_everything(seed, number, 0)
        return self._recipe.batch(self._epoch[1][place])

    def after(self, step: int) -> Iterator[Batch]:
        """This process's batches from a step on. Dropout is seeded as each is handed out."""
        state, options = self._recipe.accelerator, self._recipe.options
        first = step * self._per_step + state.process_index
        numbers = range(first, self.steps * self._per_step, state.num_processes)
        loader = DataLoader(
            self,
            batch_size=None,
            sampler=numbers,
            num_workers=options.dataloader_num_workers,
            # The default, a fork server, keeps its workers running after a killed run.
            multiprocessing_context="spawn" if options.dataloader_num_workers else None,
            pin_memory=state.device.type == "cuda",
        )
        for number, batch in zip(numbers, loader, strict=True):
            seed_everything(options.seed, number, 1)
            yield batch
