"""What the VideoMAE and MoViNet recipes share: cached frames, augmentation and the losses."""

from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from torch import nn
from torch.nn import functional
from torchvision.transforms import v2
from transformers import PreTrainedModel

from signscribe.encoder import Encoder
from signscribe.models.landmark_features import mirror
from signscribe.processors import PictureProcessor
from signscribe.processors.base import Inputs
from trainers import teaching
from trainers.frame_cache import FrameCache, Sample
from trainers.picture_augmentation import Augmentation
from trainers.picture_options import PictureOptions
from trainers.recipe import Batch
from trainers.words import WordRecipe


def training_sample(frames: FrameCache, row: int, options: PictureOptions) -> Sample:
    if options.frame_choice == "even":
        return frames.even(row)
    return frames.random(row, options.min_clip_share)


class PictureRecipe(WordRecipe):
    options: PictureOptions
    processor: PictureProcessor

    def __init__(
        self,
        options: PictureOptions,
        accelerator: Accelerator,
        encoder: PreTrainedModel,
        processor: PictureProcessor,
    ) -> None:
        teacher = Encoder.from_pretrained(options.teacher) if options.teacher_weight else None
        tracked = bool(options.landmark_weight or (teacher and teacher.processor.needs_landmarks))
        super().__init__(options, accelerator, processor, tracked)
        self.mirrored = np.zeros(self.train_size, bool)  # rows that stand for their mirror image
        self.choose_rows()
        self.augmentation = Augmentation(options)
        self.train_frames = FrameCache(self.train_clips, processor)
        self._validation_frames = FrameCache(self.validation_clips, processor)
        self._meanings = teaching.teacher_meanings(teacher, self.train_clips) if teacher else None

        self.encoder = encoder
        self._relabel()
        frames_per_step = getattr(encoder.config, "tubelet_size", 1)
        self.model = teaching.Student(
            encoder,
            frames_per_step if options.landmark_weight else 0,
            0 if self._meanings is None else self._meanings.shape[1],
        )

    def choose_rows(self) -> None:
        """A place to call `keep`, and to set `mirrored`."""

    def batch(self, rows: np.ndarray) -> Batch:
        flipped = np.random.rand(len(rows)) < self.options.horizontal_flip
        mirrored = (self.mirrored[rows] ^ flipped).tolist()
        samples = [training_sample(self.train_frames, row, self.options) for row in rows]
        pictures = [sample.pictures for sample in samples]
        targets = {"words": functional.one_hot(self.train_labels[rows], len(self.labels)).float()}
        if self.options.landmark_weight:
            points = torch.from_numpy(np.array([sample.points for sample in samples]))
            points[mirrored] = mirror(points[mirrored])
            targets["hands"] = teaching.hand_targets(points)
        if self._meanings is not None:
            targets["meaning"] = self._meanings[rows]
        clips = torch.stack(list(map(self.augmentation, pictures, mirrored, strict=True)))
        return {"clips": clips, "targets": targets}

    def loss(self, model: nn.Module, batch: Batch) -> torch.Tensor:
        options, targets = self.options, batch["targets"]
        clips = self.augmentation.normalize(batch["clips"], self.processor.normalization)
        if options.mixup_alpha:
            # With each clip as its own class, the mixed labels say how to mix every target.
            shares = torch.eye(len(clips), device=clips.device)
            mixup = v2.MixUp(alpha=options.mixup_alpha)
            mixed, shares = mixup(clips.flatten(1, 2), shares)
            clips = mixed.view_as(clips)
            targets = {name: torch.tensordot(shares, value, 1) for name, value in targets.items()}
        lesson, smoothing = model(clips), options.label_smoothing_factor
        loss = functional.cross_entropy(lesson.logits, targets["words"], label_smoothing=smoothing)
        if "hands" in targets:
            loss += options.landmark_weight * teaching.hand_loss(lesson.hands, targets["hands"])
        if "meaning" in targets:
            agreement = functional.cosine_similarity(lesson.meaning, targets["meaning"]).mean()
            loss += options.teacher_weight * (1 - agreement)
        return loss

    def plain_clips(self, rows: np.ndarray) -> torch.Tensor:
        """These training rows as the model will meet them in use, without augmentation."""
        inputs = [self.processor.inputs(self.train_frames.even(row).pictures) for row in rows]
        return torch.from_numpy(self.processor.stack(inputs)["pixel_values"])

    def validation_inputs(self, row: int) -> Inputs:
        return self.processor.inputs(self._validation_frames.even(row).pictures)

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.processor.save_pretrained(folder)

    def _relabel(self) -> None:
        """Give the encoder this dataset's words. Those that it knew keep their weights."""
        config, old = self.encoder.config, self.encoder.get_submodule("classifier")
        new = nn.Linear(config.hidden_size, len(self.labels))
        known = {word: int(row) for row, word in (config.id2label or {}).items()}
        with torch.no_grad():
            new.bias.zero_()
            for row, word in enumerate(self.labels):
                if word in known and isinstance(old, nn.Linear):
                    new.weight[row], new.bias[row] = old.weight[known[word]], old.bias[known[word]]
        self.encoder.set_submodule("classifier", new)
        config.update(self.label_settings)
