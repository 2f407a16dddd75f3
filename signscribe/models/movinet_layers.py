"""MoViNet's building blocks (Kondratyuk et al., 2021).

Features are (frames · clips) × channels × height × width, frame by frame. So all that does not
look across time is a plain 2D layer.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import Conv2dNormActivation, SqueezeExcitation

BRANCH_GAIN = 0.2  # blocks start close to their shortcuts, so a deep stack trains from scratch

# What each layer remembers of the frames before.
StreamState = dict[nn.Module, tuple[Tensor, int]]


@dataclass
class Timeline:
    """How the layers look across the frames of one call."""

    frames: int
    causal: bool
    state: StreamState = field(default_factory=dict)

    def by_frame(self, features: Tensor) -> Tensor:
        return features.unflatten(0, (self.frames, -1))

    def overlap(self, layer: nn.Module, terms: list[Tensor]) -> Tensor:
        """Add up the terms, each a frame later than the next. What spills over is remembered."""
        spill = len(terms) - 1
        total, *others = (_delayed(term, spill - step, step) for step, term in enumerate(terms))
        total = sum(others, total)
        if not self.causal:
            return total[spill // 2 : spill // 2 + self.frames]
        if layer in self.state:
            total = total + _delayed(self.state[layer][0], 0, self.frames)
        self.state[layer] = total[self.frames :], spill
        return total[: self.frames]

    def mean(self, layer: nn.Module, frames: Tensor) -> Tensor:
        """For each frame, the mean over the frames that it may see."""
        if not self.causal:
            return frames.mean(dim=0, keepdim=True).expand_as(frames)
        total, seen = self.state.get(layer, (frames.new_zeros(()), 0))
        totals = frames.float().cumsum(dim=0) + total
        self.state[layer] = totals[-1], seen + self.frames
        counts = torch.arange(1, self.frames + 1, device=frames.device) + seen
        return (totals / counts[:, None, None]).to(frames.dtype)


def _delayed(frames: Tensor, before: int, after: int) -> Tensor:
    return functional.pad(frames, [0, 0] * (frames.dim() - 1) + [before, after])


def convolution(
    inputs: int, outputs: int, kernel: int = 1, stride: int = 1, linear: bool = False
) -> Conv2dNormActivation:
    activation = None if linear else nn.Hardswish
    return Conv2dNormActivation(
        inputs, outputs, kernel, stride, activation_layer=activation, inplace=False
    )


class Depthwise(nn.Conv3d):
    """Computed as a 2D convolution for each step of its kernel: on a CPU, several times faster."""

    def __init__(self, width: int, time: int, space: int, stride: int) -> None:
        kernel, padding = (time, space, space), (0, space // 2, space // 2)
        super().__init__(
            width, width, kernel, (1, stride, stride), padding, groups=width, bias=False
        )

    def forward(self, features: Tensor, timeline: Timeline) -> Tensor:  # type: ignore[override]
        # On a CPU, a strided layer's gradient takes thirty times as long in bf16.
        precise = self.stride[-1] > 1 and features.is_cpu and torch.is_autocast_enabled("cpu")
        with torch.autocast("cpu", enabled=False) if precise else nullcontext():
            source = features.float() if precise else features
            terms = [self._convolve(source, kernel) for kernel in self.weight.unbind(dim=2)]
        if len(terms) == 1:
            return terms[0].to(features.dtype)
        # Channels go last while frames are shifted, which keeps that layout in memory.
        terms = [timeline.by_frame(term.to(features.dtype).permute(0, 2, 3, 1)) for term in terms]
        return timeline.overlap(self, terms).flatten(0, 1).permute(0, 3, 1, 2)

    def _convolve(self, features: Tensor, kernel: Tensor) -> Tensor:
        padding = kernel.shape[-1] // 2
        return functional.conv2d(features, kernel, None, self.stride[1:], padding, 1, self.groups)


class Excitation(SqueezeExcitation):
    """Squeezes over time too; in the causal form, over the frames so far."""

    def __init__(self, width: int) -> None:
        super().__init__(width, max(8, width // 32 * 8), nn.Hardswish, nn.Hardsigmoid)

    def forward(self, features: Tensor, timeline: Timeline) -> Tensor:
        pooled = timeline.mean(self, timeline.by_frame(self.avgpool(features).flatten(1)))
        return features * self._scale(pooled.flatten(0, 1)[:, :, None, None])


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, outputs: int, shape: Sequence[int], stride: int) -> None:
        super().__init__()
        time, space, expanded = shape
        self.expand = convolution(inputs, expanded)
        self.depthwise = Depthwise(expanded, time, space, stride)
        self.activate = nn.Sequential(nn.BatchNorm2d(expanded), nn.Hardswish())
        self.excite = Excitation(expanded)
        self.project = convolution(expanded, outputs, linear=True)
        nn.init.constant_(self.project[1].weight, BRANCH_GAIN)
        self.shortcut = nn.Sequential()
        if stride > 1:
            self.shortcut.append(nn.AvgPool2d(3, stride, padding=1))
        if stride > 1 or inputs != outputs:
            self.shortcut.append(convolution(inputs, outputs, linear=True))

    def forward(self, features: Tensor, timeline: Timeline) -> Tensor:
        mixed = self.activate(self.depthwise(self.expand(features), timeline))
        return self.shortcut(features) + self.project(self.excite(mixed, timeline))
