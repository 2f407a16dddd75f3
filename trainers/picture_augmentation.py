"""Random changes to a clip's pictures that leave the sign the same sign.

Clips are frames × height × width × 3 and stay uint8, a quarter of the bytes of floats.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torchvision.transforms import v2

from trainers.picture_options import PictureOptions


class Elastic(v2.ElasticTransform):
    """The stock transform, with its noise blurred by OpenCV in a fraction of the time."""

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        height, width = v2.query_size(flat_inputs)
        noise = (torch.rand(height, width, 2) * 2 - 1).numpy()
        smooth = torch.from_numpy(cv2.GaussianBlur(noise, (0, 0), self.sigma[0]))
        return {"displacement": smooth[None] * self.alpha[0] / torch.tensor([width, height])}


class Augmentation:
    def __init__(self, options: PictureOptions) -> None:
        self._warps: list[v2.Transform] = []
        if options.rotation or options.zoom or options.shift:
            scale, shift = (1 - options.zoom, 1 + options.zoom), [options.shift] * 2
            bilinear = v2.InterpolationMode.BILINEAR
            self._warps.append(v2.RandomAffine(options.rotation, shift, scale, None, bilinear))
        if options.elastic_alpha:
            self._warps.append(Elastic(options.elastic_alpha))
        self._jitter = v2.ColorJitter(*[options.color_jitter] * 3) if options.color_jitter else None
        self._colours: list[tuple[Callable[[Tensor], Tensor], float]] = [
            (v2.functional.autocontrast, options.autocontrast),
            (v2.functional.invert, options.inversion),
            (v2.Grayscale(3), options.grayscale),
        ]
        self._distortion = options.distortion

    def __call__(self, pictures: np.ndarray, mirrored: bool) -> Tensor:
        """Returns frames × 3 × height × width."""
        warps = [v2.functional.horizontal_flip] * mirrored + self._warps
        moved = _warp(pictures, v2.Compose(warps)) if warps else pictures
        frames = torch.from_numpy(np.array([cv2.split(picture) for picture in moved]))
        if self._jitter:
            frames = self._jitter(frames)
        for change, share in self._colours:
            chosen = torch.rand(len(frames)) < share
            if chosen.any():
                frames[chosen] = change(frames[chosen])
        return frames

    def normalize(self, clips: Tensor, normalization: np.ndarray) -> Tensor:
        """A uint8 batch → the model's input, each clip shifted by its own random number."""
        scale, offset = torch.from_numpy(normalization)
        offsets = offset + torch.randn(len(clips), 1, 1, 1, 1) * self._distortion
        return clips.float().mul_(scale.to(clips.device)).add_(offsets.to(clips.device))


def _warp(pictures: np.ndarray, geometry: v2.Transform) -> np.ndarray:
    """Transform a map of coordinates, and sample each frame through it.

    So all frames move alike, and each is resampled once however many transforms there are.
    """
    rows, columns = np.indices(pictures.shape[1:3], np.float32)
    moved = geometry(torch.from_numpy(np.stack([columns, rows, np.ones_like(rows)]))).numpy()
    inside = moved[2]
    x, y = np.where(inside > 0.5, moved[:2] / np.maximum(inside, 0.5), np.float32(-2))
    return np.stack([cv2.remap(picture, x, y, cv2.INTER_LINEAR) for picture in pictures])
