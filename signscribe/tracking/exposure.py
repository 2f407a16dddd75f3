"""Making up for dim or hazy light, in which the networks lose hands."""

import cv2
import numpy as np

DULL = 110  # levels of 255; a crop that spans more is left as it is
DARK, LIGHT = 20, 220  # the levels that a well-lit crop reaches
OUTLIERS = 100  # one value in this many is passed over at each end, as noise or a glint
MAX_GAIN = 6.0  # more would make shapes out of a sensor's noise


def with_full_contrast(cut: np.ndarray) -> np.ndarray:
    """A dull crop's levels, spread until they reach `DARK` and `LIGHT`."""
    levels = np.sort(cut[::8, ::8], axis=None, kind="stable")
    skipped = len(levels) // OUTLIERS
    darkest, lightest = int(levels[skipped]), int(levels[-1 - skipped])
    if not 0 < lightest - darkest <= DULL:
        return cut
    low, high = min(darkest, DARK), max(lightest, LIGHT)
    gain = min((high - low) / (lightest - darkest), MAX_GAIN)
    table = (np.arange(256) - darkest) * gain + low
    return cv2.LUT(cut, table.clip(0, 255).astype(np.uint8))
