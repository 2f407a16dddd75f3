"""Landmarks → the signing span at a fixed number of steps, relative to the shoulders."""

from dataclasses import dataclass

import numpy as np

from signscribe.clip import Clip
from signscribe.landmarks import FACE, Landmarks
from signscribe.processors.base import Inputs, Processor
from signscribe.span import signing_span


@dataclass(frozen=True)
class LandmarkProcessor(Processor):
    steps: int = 16
    trim: float = 0.0  # the share of the span left out at each end, where the hands rise and fall

    needs_pictures = False
    needs_landmarks = True

    def __call__(self, clip: Clip) -> Inputs:
        """`points` is steps × POINT_COUNT × (x, y, z, seen), all zero where nothing was seen."""
        landmarks = clip.tracked()
        start, end = signing_span(landmarks) or clip.extent()
        times = start + (end - start) * np.linspace(self.trim, 1 - self.trim, self.steps)
        return {"points": self.sample(landmarks, times)}

    @staticmethod
    def sample(landmarks: Landmarks, times: np.ndarray) -> np.ndarray:
        steady = landmarks.normalized()
        points = steady.at(times).points
        # A hand in front of the face hides it, but the face is still where it was.
        with_face = steady[~np.isnan(steady.points[:, FACE.start, 0])]
        if len(with_face):
            nearest = times.clip(with_face.times[0], with_face.times[-1])
            points[:, FACE] = with_face.at(nearest, max_gap=np.inf).points[:, FACE]
        seen = ~np.isnan(points[..., :1])
        return np.concatenate([np.nan_to_num(points), seen], axis=-1, dtype=np.float32)
