"""What every encoder's `forward` returns, and how far two outputs are apart."""

from dataclasses import dataclass

import torch
from transformers.utils import ModelOutput


@dataclass
class EncoderOutput(ModelOutput):
    embeddings: torch.Tensor | None = None  # clips × steps × width
    logits: torch.Tensor | None = None  # clips × words


def relative_error(approximate: torch.Tensor, exact: torch.Tensor) -> float:
    """The root mean square of the difference, as a share of the exact values' spread."""
    return float((approximate - exact).square().mean().sqrt() / (exact.std() + 1e-12))
