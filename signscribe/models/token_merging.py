"""Running a video transformer on fewer tokens: what moves is read whole, what stays is pooled.

A signer's hands fill a sixth of a clip's patches, and the wall and the clothes the rest. The
merging is that of Bolya et al. (2023), kept away from whatever moves.
"""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface

ATTENTION = "signscribe_merged"  # the model's `attn_implementation` while tokens are merged
MOVING = 0.17  # a patch's mean distance from its place's median, in the clip's deviations
KEPT = (0.36, 0.3, 0.22, 0.16, 0.12, 0.12)  # of the still tokens, in each sixth of the layers

_log_sizes: ContextVar[Tensor | None] = ContextVar("log_sizes", default=None)


def _attend(module: Any, query: Tensor, key: Tensor, value: Tensor, _: None, **rest: Any) -> Any:
    """A merged token draws as much attention as the tokens that it stands for."""
    return AttentionInterface()["sdpa"](module, query, key, value, _log_sizes.get(), **rest)


AttentionInterface.register(ATTENTION, _attend)


def moving_patches(patches: Tensor) -> Tensor:
    """Which of steps × places patches differ from what their place usually shows."""
    change = (patches - patches.median(dim=0).values).abs().mean(dim=-1)
    return (change > MOVING * patches.std()).flatten()


def run_merged(layers: Sequence[torch.nn.Module], tokens: Tensor, moving: Tensor) -> Tensor:
    """One clip's tokens after all `layers`. Those that were merged come out equal."""
    # Shuffled, so that a token's likes lie in both halves that `_merge` compares.
    order = torch.randperm(len(tokens), generator=torch.Generator().manual_seed(0))
    order = order.to(moving.device)
    order = order[moving[order].argsort(stable=True)]
    tokens, homes = tokens[order], order.argsort()
    sizes = torch.ones_like(moving, dtype=torch.float)
    whole = int(moving.sum())
    still = len(tokens) - whole
    for depth, layer in enumerate(layers):
        kept = max(1, round(still * KEPT[depth * len(KEPT) // len(layers)]))
        # The first layer joins what a patch shows with where it is. A mean would blur the two.
        while depth and (left := len(tokens) - whole) > kept:
            tokens, sizes, moves = _merge(tokens, sizes, left, min(left - kept, (left + 3) // 4))
            homes = moves[homes]
        before = _log_sizes.set(sizes.log().to(tokens.dtype)[None, None, None])
        try:
            (tokens,) = layer(tokens[None])
        finally:
            _log_sizes.reset(before)
    return tokens[homes]


def _merge(tokens: Tensor, sizes: Tensor, among: int, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """Average `count` of the first `among` tokens into their nearest, where that loses the least.

    Returns the new tokens, their sizes, and each old token's new position.
    """
    exact, givers, takers = tokens.float(), slice(0, among, 2), slice(1, among, 2)
    weights = 1 / (1 / sizes[givers, None] + 1 / sizes[takers])
    losses, nearest = (torch.cdist(exact[givers], exact[takers]).square() * weights).min(dim=1)
    chosen = losses.argsort(stable=True)[:count]
    targets = torch.arange(len(tokens), device=tokens.device)
    targets[2 * chosen] = 2 * nearest[chosen] + 1
    moves = targets.unique(return_inverse=True)[1]
    totals = sizes[count:].new_zeros(len(tokens) - count).index_add_(0, moves, sizes)
    sums = torch.zeros_like(exact[count:]).index_add_(0, moves, exact * sizes[:, None])
    return (sums / totals[:, None]).to(tokens.dtype), totals, moves
