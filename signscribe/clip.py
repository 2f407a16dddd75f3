"""A stretch of signing, as processors read it: its pictures, its landmarks, or both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from signscribe.video import MAX_SIDE, TIME_TOLERANCE, Frame, Source, probe, read_frames_at


@dataclass(frozen=True)
class Clip:
    """Pictures are decoded only when asked for. All times are the whole video's."""

    video: Source | Sequence[Frame] | None = None  # a file, its bytes, or a camera's frames
    landmarks: Landmarks | None = None
    bounds: tuple[float, float] | None = None  # None: the whole video

    def cut(self, start: float, end: float) -> Self:
        landmarks = None if self.landmarks is None else self.landmarks.between(start, end)
        return replace(self, landmarks=landmarks, bounds=(start, end))

    def extent(self) -> tuple[float, float]:
        """The times of the first and the last frame."""
        if self.bounds:
            return self.bounds
        if self.landmarks:
            return float(self.landmarks.times[0]), float(self.landmarks.times[-1])
        video = self._pictures()
        if isinstance(video, list):
            return video[0].time, video[-1].time
        info = probe(video)
        return 0.0, info.duration - 1 / info.fps

    def frames_at(self, times: np.ndarray, max_side: int = MAX_SIDE) -> np.ndarray:
        """The picture on screen at each of the ascending `times`. Only files are scaled."""
        video = self._pictures()
        if not isinstance(video, list):
            return read_frames_at(video, times, max_side=max_side)
        shown = np.searchsorted([frame.time for frame in video], times + TIME_TOLERANCE) - 1
        return np.stack([video[max(index, 0)].image for index in shown])

    def tracked(self) -> Landmarks:
        if self.landmarks is None:
            raise SignscribeError("This model reads landmarks, and the clip has not been tracked")
        return self.landmarks

    def _pictures(self) -> Source | list[Frame]:
        if self.video is None:
            raise SignscribeError("This model reads pictures, and the clip has only landmarks")
        if isinstance(self.video, Sequence) and not isinstance(self.video, str | bytes):
            return list(self.video)
        return self.video
