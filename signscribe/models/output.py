"""What every encoder's `forward` returns."""

from dataclasses import dataclass

import torch
from transformers.utils import ModelOutput


@dataclass
class EncoderOutput(ModelOutput):
    embeddings: torch.Tensor | None = None  # clips × steps × width
    logits: torch.Tensor | None = None  # clips × words
