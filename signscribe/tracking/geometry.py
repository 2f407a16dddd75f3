"""The rotated square crops that MediaPipe's networks expect."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

# Finger ends are left out, since they move too fast to predict the next frame's crop.
STEADY_HAND_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]


@dataclass(frozen=True)
class Crop:
    """A square in the picture, in pixels. `angle` turns the picture's axes into the crop's."""

    center: np.ndarray
    side: float
    angle: float = 0.0

    @classmethod
    def upright_along(cls, center: np.ndarray, side: float, up: np.ndarray) -> Self:
        return cls(center, float(side), math.atan2(up[0], -up[1]))

    @classmethod
    def around(cls, points: np.ndarray, up: np.ndarray, scale: float, shift: float = 0.0) -> Self:
        """Enclose `points`. The shift is a share of their height, along the crop's vertical."""
        turned = cls.upright_along(points[0], 1.0, up)
        local = points @ turned.axes.T
        low, high = local.min(axis=0), local.max(axis=0)
        center = (low + high) / 2 + [0, shift * (high - low)[1]]
        return cls(center @ turned.axes, float((high - low).max() * scale), turned.angle)

    @property
    def axes(self) -> np.ndarray:
        """The crop's right and down, as rows."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    def adjusted(self, scale: float, shift: float) -> Crop:
        return Crop(self.center + self.axes[1] * shift * self.side, self.side * scale, self.angle)

    def cut(self, image: np.ndarray, size: int, border: int = cv2.BORDER_CONSTANT) -> np.ndarray:
        step = self.axes.T * self.side / size
        # OpenCV counts from a pixel's centre, and we from its corner.
        corner = self.center - step @ np.full(2, (size - 1) / 2) - 0.5
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = np.column_stack([step, corner])
        return cv2.warpAffine(image, matrix, (size, size), flags=flags, borderMode=border)

    def to_picture(self, points: np.ndarray, size: int) -> np.ndarray:
        """x and y in a cut of `size` pixels → x and y in the picture."""
        return (points[..., :2] / size - 0.5) * self.side @ self.axes + self.center


def whole_picture(image: np.ndarray) -> Crop:
    height, width = image.shape[:2]
    return Crop(np.array([width / 2, height / 2]), max(width, height))


def tiles(image: np.ndarray) -> list[Crop]:
    """Overlapping squares, in which a distant person is large enough to detect."""
    height, width = image.shape[:2]
    side = max(width, height) * 0.45
    columns, rows = (
        np.linspace(min(side, length) / 2, length - min(side, length) / 2, count)
        for length in (width, height)
        for count in [math.ceil(length / side / 0.8)]
    )
    return [Crop(np.array([x, y]), side) for y in rows for x in columns]


def body_crop(hips: np.ndarray, crown: np.ndarray) -> Crop:
    return Crop.upright_along(hips, 2 * math.dist(hips, crown) * 1.25, crown - hips)


def hand_crop_from_arm(wrist: np.ndarray, pinky: np.ndarray, index: np.ndarray) -> Crop:
    center = (2 * index + pinky) / 3
    crop = Crop.upright_along(center, 2 * math.dist(center, wrist), center - wrist)
    return crop.adjusted(2.7, -0.1)


def hand_crop_from_recrop(center: np.ndarray, below: np.ndarray) -> Crop:
    crop = Crop.upright_along(center, 2 * math.dist(center, below), center - below)
    return crop.adjusted(1.0, -0.1)


def hand_crop_from_palm(center: np.ndarray, side: float, points: np.ndarray) -> Crop:
    return Crop.upright_along(center, side, points[2] - points[0]).adjusted(2.6, -0.5)


def hand_crop_from_joints(joints: np.ndarray) -> Crop:
    knuckles = ((joints[5, :2] + joints[13, :2]) / 2 + joints[9, :2]) / 2
    return Crop.around(joints[STEADY_HAND_JOINTS, :2], knuckles - joints[0, :2], 2.0, -0.1)


def face_crop(points: np.ndarray, eye_line: np.ndarray, scale: float) -> Crop:
    return Crop.around(points, np.array([eye_line[1], -eye_line[0]]), scale)


def detector_anchors(size: int, strides: tuple[int, ...]) -> np.ndarray:
    """Anchor centres in input pixels: two a cell for each layer, equal strides sharing a grid."""
    grids = []
    for stride in dict.fromkeys(strides):
        centers = (np.arange(size // stride) + 0.5) * stride
        cells = np.stack(np.meshgrid(centers, centers), axis=-1).reshape(-1, 2)
        grids.append(cells.repeat(2 * strides.count(stride), axis=0))
    return np.concatenate(grids)
