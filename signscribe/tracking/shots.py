"""Noticing where an edited video cuts to another shot."""

import cv2
import numpy as np

CELLS = 32  # a side
CHANGE = 24  # levels of 255 by which a cell differs from the last frame's
CUT, CALM = 0.45, 0.2  # shares of the cells that change


class CutDetector:
    """A cut changes much of a calm picture at once. A shaking camera is never calm."""

    def __init__(self) -> None:
        self._cells: np.ndarray | None = None
        self._calm = False

    def __call__(self, image: np.ndarray) -> bool:
        before, self._cells = self._cells, cv2.resize(image, (CELLS, CELLS))
        if before is None:
            return False
        changed = float((cv2.absdiff(before, self._cells).max(axis=2) > CHANGE).mean())
        is_cut, self._calm = self._calm and changed > CUT, changed < CALM
        return is_cut
