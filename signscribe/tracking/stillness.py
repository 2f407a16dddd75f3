"""Whether a part of the picture has changed.

Reading an unchanged part again costs time, and makes a still hand seem to tremble.
"""

import cv2
import numpy as np

from signscribe.tracking.geometry import Crop

CELLS = 20  # a side
SAMPLES = 4  # a cell's side; their mean is steadier than a camera's noise
CHANGE = 0.2  # share of the part's contrast by which some cell must differ
CHANGE_LIMITS = (4.0, 9.0)  # the same in levels of 255, for dim and for harsh light


class Snapshot:
    def __init__(self, image: np.ndarray, crop: Crop) -> None:
        self._crop = crop
        self._cells = self._read(image)
        self._threshold = np.clip(CHANGE * self._cells.std(), *CHANGE_LIMITS)

    def matches(self, image: np.ndarray) -> bool:
        return bool(cv2.absdiff(self._read(image), self._cells).max() < self._threshold)

    def _read(self, image: np.ndarray) -> np.ndarray:
        cut = self._crop.cut(image, CELLS * SAMPLES)
        return cv2.resize(cut, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
