"""Muon for a model's inner matrices and AdamW for the rest, as one optimiser."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn


class MuonWithAdamW(torch.optim.Optimizer):
    def __init__(
        self, model: nn.Module, matrices: Sequence[torch.Tensor], rate: float, decay: float
    ) -> None:
        chosen = set(matrices)
        others = [weight for weight in model.parameters() if weight not in chosen]
        self._parts = [
            torch.optim.Muon(matrices, rate, decay, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, rate, weight_decay=decay, fused=True),
        ]
        super().__init__([part.param_groups[0] for part in self._parts], {})

    def step(self, closure: Any = None) -> Any:
        # Loading a checkpoint replaces the groups and the state, so they are handed on each time.
        for part, group in zip(self._parts, self.param_groups, strict=True):
            part.param_groups, part.state = [group], self.state
            part.step()
