"""Landmarks → the signing span at a fixed number of steps, relative to the shoulders."""

from dataclasses import dataclass

import numpy as np

from signscribe.clip import Clip
from signscribe.landmarks import FACE, POINT_COUNT, Landmarks
from signscribe.processors.base import Inputs, Processor
from signscribe.span import signing_span

# Added to `trim` at the start and at the end, since where a sign begins and ends is uncertain.
OTHER_TRIMS = ((-0.08, -0.08), (0.08, 0.08), (-0.03, 0.12), (0.12, -0.03))


@dataclass(frozen=True)
class LandmarkProcessor(Processor):
    steps: int = 16
    trim: float = 0.0  # the share of the span left out at each end, where the hands rise and fall

    needs_pictures = False
    needs_landmarks = True

    def __call__(self, clip: Clip) -> Inputs:
        """`points` is steps × POINT_COUNT × (x, y, z, seen), all zero where nothing was seen."""
        return {"points": self._read(clip, np.full((1, 2), self.trim))[0]}

    def readings(self, clip: Clip) -> Inputs:
        return {"points": self._read(clip, (self.trim + np.array([(0, 0), *OTHER_TRIMS])).clip(0))}

    def _read(self, clip: Clip, trims: np.ndarray) -> np.ndarray:
        landmarks = clip.tracked()
        start, end = signing_span(landmarks) or clip.extent()
        times = start + (end - start) * np.linspace(trims[:, 0], 1 - trims[:, 1], self.steps).T
        return self.sample(landmarks, times.ravel()).reshape(*times.shape, POINT_COUNT, -1)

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
