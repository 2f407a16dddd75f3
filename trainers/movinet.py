"""Train MoViNet on a dataset of words."""

import dataclasses
from typing import Any, Literal

import numpy as np
import torch
from accelerate import Accelerator
from torch import nn

from signscribe.errors import ModelError, SignscribeError
from signscribe.hub import resolve
from signscribe.models.loading import load_encoder
from signscribe.models.movinet import VARIANTS, MoViNetConfig, MoViNetModel
from signscribe.options import option, run
from signscribe.processors import PictureProcessor
from trainers.loop import train
from trainers.picture_options import PictureOptions
from trainers.pictures import PictureRecipe

UNFREEZE_EPOCHS = 2
NORM_BATCHES = 8  # from which batch norm's statistics are measured


@dataclasses.dataclass(kw_only=True)
class MoViNetOptions(PictureOptions):
    num_train_epochs: float = 30
    learning_rate: float = 1e-3

    model_name_or_path: str | None = option(None, "a folder or Hub id; default: random weights")
    variant: Literal["a2", "a0", "mini"] = option("a2", "without a checkpoint: the size")
    causal: bool = option(True, "without a checkpoint: the form that can read a stream")
    unfreeze_epochs: float | None = option(
        None, "between unfreezing one stage and the next; default: 2 from a checkpoint, else 0"
    )
    min_clips_per_word: int = option(0, "words with fewer training clips are left out")
    max_clips_per_word: int | None = option(None, "default: all")
    mirrored_clips_per_word: int = option(0, "how many of a word's clips are added again, mirrored")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check(("unfreeze_epochs", "min_clips_per_word", "mirrored_clips_per_word"), 0)
        self.check(("max_clips_per_word",), 1)


class MoViNetRecipe(PictureRecipe):
    options: MoViNetOptions
    encoder: MoViNetModel
    model_parts = (*PictureRecipe.model_parts, "_frozen")

    def __init__(self, options: MoViNetOptions, accelerator: Accelerator) -> None:
        with accelerator.main_process_first():
            model, processor = starting_point(options)
        super().__init__(options, accelerator, model, options.processor(processor))
        default = UNFREEZE_EPOCHS if options.model_name_or_path else 0
        self._interval = default if options.unfreeze_epochs is None else options.unfreeze_epochs
        self.freezes_layers = self._interval > 0
        self._frozen: list[nn.Module] = []

    def choose_rows(self) -> None:
        options, labels = self.options, self.train_labels.numpy()
        counts = np.bincount(labels, minlength=len(self.labels))
        (words,) = np.nonzero(counts >= options.min_clips_per_word)
        if not len(words):
            wanted = options.min_clips_per_word
            raise SignscribeError(f"No word has {wanted} training clips: the most is {max(counts)}")
        random = np.random.default_rng(options.seed)
        clips = [random.permutation(np.nonzero(labels == word)[0]) for word in words]
        clips = [rows[: options.max_clips_per_word] for rows in clips]
        plain = np.sort(np.concatenate(clips))
        extras = np.concatenate([rows[: options.mirrored_clips_per_word] for rows in clips])
        self.keep(words, np.concatenate([plain, extras]))
        self.mirrored = np.arange(self.train_size) >= len(plain)

    def optimizer(self) -> torch.optim.Optimizer:
        rate, decay = self.options.learning_rate, self.options.weight_decay
        return torch.optim.RMSprop(self.model.parameters(), rate, alpha=0.9, weight_decay=decay)

    def before_step(self, epoch: float) -> None:
        """The head and the last stage train first. The stem goes with the first stage."""
        if self._interval:
            stages = list(self.encoder.stages)
            closed = stages[: max(0, len(stages) - 1 - int(epoch / self._interval))]
            self._frozen = [self.encoder.stem, *closed] if closed else []
            self.encoder.requires_grad_(True)
            for layer in self._frozen:
                layer.requires_grad_(False).eval()

    def validate(self) -> dict[str, float]:
        self._measure_norms()
        return super().validate()

    def card_facts(self) -> dict[str, Any]:
        return {"base_model": self.options.model_name_or_path}

    def _measure_norms(self) -> None:
        """Set batch norm's statistics from clips as the model will meet them, without changes.

        Running averages lag in a short run, and differ with the number of processes.
        """
        kept = {module for layer in self._frozen for module in layer.modules()}
        norms = [m for m in self.model.modules() if isinstance(m, nn.BatchNorm2d) and m not in kept]
        for norm in norms:
            norm.train().reset_running_stats()
            norm.momentum = None  # a plain mean
        size = self.options.per_device_train_batch_size
        rows = np.random.default_rng(0).permutation(self.train_size)[: NORM_BATCHES * size]
        for batch in np.array_split(rows, max(1, len(rows) // size)):
            self.model(self.plain_clips(batch).to(self.accelerator.device))
        self.model.eval()


def starting_point(options: MoViNetOptions) -> tuple[MoViNetModel, PictureProcessor]:
    if not options.model_name_or_path:
        processor = options.processor(PictureProcessor())
        shape = VARIANTS[options.variant]
        config = MoViNetConfig(**shape, image_size=processor.size, causal=options.causal)
        return MoViNetModel(config), processor
    model, stored = load_encoder(resolve(options.model_name_or_path))
    if not isinstance(model, MoViNetModel) or not isinstance(stored, PictureProcessor):
        raise ModelError(f"{options.model_name_or_path} is not a MoViNet checkpoint")
    if options.image_size not in (None, stored.size):
        raise SignscribeError(f"--image_size must be the checkpoint's, {stored.size}")
    return model, stored


def main(options: MoViNetOptions) -> None:
    train(MoViNetRecipe, options)


if __name__ == "__main__":
    run(main, MoViNetOptions)
