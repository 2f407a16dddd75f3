"""Denser teaching than one word a clip: the hands in each frame, and another model's embedding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from signscribe import landmarks as parts
from signscribe.clip import Clip
from signscribe.encoder import Encoder

TEACHER_BATCH = 64  # clips in memory at a time
PLACE_JOINTS = [0, 4, 8, 9]  # the wrist, two fingertips and the palm
SHAPE_VALUES, PLACE_VALUES = 20 * 3, len(PLACE_JOINTS) * 2 + 1
SHAPE_GAIN, PLACE_GAIN = 5.0, 3.0  # from shoulder widths to a spread of about 1


class Lesson(NamedTuple):
    logits: Tensor
    hands: Tensor | None  # clips × frames × 2 × (SHAPE_VALUES + PLACE_VALUES)
    meaning: Tensor | None  # clips × the teacher's width


class Student(nn.Module):
    """An encoder with the extra heads that only training uses. They are not saved with it."""

    def __init__(self, encoder: PreTrainedModel, frames_per_step: int, teacher_width: int) -> None:
        """A head whose size is 0 is left out."""
        super().__init__()
        self.encoder, width = encoder, encoder.config.hidden_size
        values = frames_per_step * 2 * (SHAPE_VALUES + PLACE_VALUES)
        self.hands = nn.Linear(width, values) if values else None
        self.meaning = nn.Linear(width, teacher_width) if teacher_width else None

    def forward(self, pixel_values: Tensor) -> Lesson:
        output = self.encoder(pixel_values)
        hands = meaning = None
        if self.hands:
            hands = self.hands(output.embeddings).reshape(*pixel_values.shape[:2], 2, -1)
        if self.meaning:
            meaning = self.meaning(output.embeddings.mean(dim=1))
        return Lesson(output.logits, hands, meaning)


def hand_targets(points: Tensor) -> Tensor:
    """Each hand's shape, place and whether it is up. A hand that is not up is all zeros."""
    hands = points[:, :, parts.HANDS].unflatten(2, (2, 21))
    joints = hands[..., :3]
    raised = hands[..., 0, 3:] * (joints[..., 1].mean(dim=-1, keepdim=True) < parts.RAISED_DEPTH)
    shape = (joints[..., 1:, :] - joints[..., :1, :]).flatten(-2) * SHAPE_GAIN
    place = joints[..., PLACE_JOINTS, :2].flatten(-2) * PLACE_GAIN
    return torch.cat([shape, place, torch.ones_like(raised)], dim=-1) * raised


def hand_loss(predicted: Tensor, targets: Tensor) -> Tensor:
    """Shape and place count alike, though shape has more numbers."""
    errors = functional.smooth_l1_loss(predicted, targets, reduction="none", beta=0.3)
    return errors[..., :SHAPE_VALUES].mean() + errors[..., SHAPE_VALUES:].mean()


def teacher_meanings(teacher: Encoder, clips: Sequence[Clip]) -> Tensor:
    """Each clip's mean embedding, less what all clips have in common."""
    parts = []
    for start in range(0, len(clips), TEACHER_BATCH):
        rows = range(start, min(start + TEACHER_BATCH, len(clips)))
        parts.append(teacher([clips[row] for row in rows]).embeddings.mean(axis=1))
    meanings = torch.from_numpy(np.concatenate(parts))
    return functional.normalize(meanings - meanings.mean(dim=0), dim=1)
