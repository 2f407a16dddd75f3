"""Muon (Jordan et al., 2024) for a model's inner matrices and AdamW for the rest.

`torch.optim.Muon` always multiplies in bf16, which most CPUs emulate at a twentieth of the speed.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from signscribe.models.loading import cpu_has_bf16

MOMENTUM = 0.95
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.7750, 2.0315), 5
ADAMW_SIZE = 0.2  # the root mean square of its updates, so that both take one learning rate


class MuonWithAdamW(torch.optim.Optimizer):
    def __init__(
        self, model: nn.Module, matrices: Sequence[Tensor], rate: float, decay: float
    ) -> None:
        chosen = set(matrices)
        others = [weight for weight in model.parameters() if weight not in chosen]
        self._adamw = torch.optim.AdamW(others, rate, weight_decay=decay, fused=True)
        muon = {"params": list(matrices), "lr": rate, "weight_decay": decay}
        super().__init__([muon, *self._adamw.param_groups], {})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        # Loading a checkpoint replaces the groups and the state, so they are handed on each time.
        muon, *self._adamw.param_groups = self.param_groups
        self._adamw.state = self.state
        self._adamw.step()
        for weight in muon["params"]:
            mean = self.state[weight].setdefault("momentum_buffer", torch.zeros_like(weight))
            mean.lerp_(weight.grad, 1 - MOMENTUM)
            update = orthogonalized(weight.grad.lerp(mean, MOMENTUM))
            weight.mul_(1 - muon["lr"] * muon["weight_decay"])
            weight.sub_(update, alpha=muon["lr"] * ADAMW_SIZE * max(weight.shape) ** 0.5)


def orthogonalized(matrix: Tensor) -> Tensor:
    """The same singular vectors, with every singular value near 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    if not matrix.is_cpu or cpu_has_bf16():
        matrix = matrix.bfloat16()
    matrix, (a, b, c) = matrix / matrix.norm().clamp(min=1e-7), NEWTON_SCHULZ
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
