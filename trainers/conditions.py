"""Harder ways to film the same clip. Each changes the pictures before anything is tracked."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from signscribe.video import Frame, Source, read_frames

DIM_GAIN, DIM_NOISE = 0.25, 3.0  # of the pixel values; the deviation of a sensor's noise
BLUR = 0.01  # the Gaussian's deviation, as a share of the picture's height
LOW_FPS = 5
DISTANT_SCALE = 0.4
TILT_DEGREES = 15
GREY = (128, 128, 128)


class Condition(NamedTuple):
    change: Callable[[np.ndarray], np.ndarray] = np.asarray
    max_fps: float = math.inf

    def frames(self, video: Source, max_fps: float = math.inf) -> Iterator[Frame]:
        for time, image in read_frames(video, max_fps=min(max_fps, self.max_fps)):
            yield Frame(time, self.change(image))


def _dim(image: np.ndarray) -> np.ndarray:
    # Seeded by the picture, so that it differs between frames and not between runs.
    noise = np.random.default_rng(int(image.sum())).standard_normal(image.shape, np.float32)
    return (image * np.float32(DIM_GAIN) + noise * DIM_NOISE).clip(0, 255).astype(np.uint8)


def _distant(image: np.ndarray) -> np.ndarray:
    small = cv2.resize(
        image, None, fx=DISTANT_SCALE, fy=DISTANT_SCALE, interpolation=cv2.INTER_AREA
    )
    rows, columns = image.shape[0] - small.shape[0], image.shape[1] - small.shape[1]
    margins = rows // 2, rows - rows // 2, columns // 2, columns - columns // 2
    return cv2.copyMakeBorder(small, *margins, cv2.BORDER_CONSTANT, value=GREY)


def _tilted(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), TILT_DEGREES, 1)
    return cv2.warpAffine(image, turn, (width, height), borderValue=GREY)


UNCHANGED = "unchanged"
CONDITIONS = {
    UNCHANGED: Condition(),
    "mirrored": Condition(lambda image: cv2.flip(image, 1)),
    "dim": Condition(_dim),
    "blurred": Condition(lambda image: cv2.GaussianBlur(image, (0, 0), BLUR * len(image))),
    "low_fps": Condition(max_fps=LOW_FPS),
    "distant": Condition(_distant),
    "tilted": Condition(_tilted),
}
