"""Reading a picture and its mirror image the same way round.

The networks answer a little differently for the two, and some cameras mirror what they record.
"""

import cv2
import numpy as np

from signscribe.landmarks import Landmarks


def is_brighter_on_the_left(image: np.ndarray) -> bool:
    """Any test would do that gives a mirror image the opposite answer."""
    half = image.shape[1] // 2
    return sum(cv2.sumElems(image[:, :half])) > sum(cv2.sumElems(image[:, -half:]))


def flipped_back(points: np.ndarray, width: int) -> np.ndarray:
    """One frame's points in a flipped picture → those in the picture as it came."""
    return Landmarks.stack([0], [points]).mirrored(width).points[0]
