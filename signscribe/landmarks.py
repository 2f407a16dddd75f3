"""The points that describe a signer, and a run of them over time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

# MediaPipe's numbers for the points that we keep.
BODY_INDEX = (11, 12, 13, 14, 15, 16)  # shoulders, elbows, wrists; the signer's left first
FACE_INDEX = (0, 13, 14, 17, 61, 291, 33, 133, 145, 159, 263, 362, 374, 386)  # lips, then eyes

# Where each part lies in a frame's points. Left and right are the signer's own.
LEFT_HAND, RIGHT_HAND, BODY, FACE = slice(0, 21), slice(21, 42), slice(42, 48), slice(48, 62)
HANDS = slice(0, 42)
SHOULDERS, ELBOWS, WRISTS = slice(42, 44), slice(44, 46), slice(46, 48)
POINT_COUNT = 62

# Each hand joint's neighbour on the way to the wrist.
HAND_PARENTS = (0, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19)
FINGERTIPS = (4, 8, 12, 16, 20)
LIPS, EYES = slice(48, 54), slice(54, 62)

# The point that takes each point's place in a mirror.
MIRROR_ORDER = [*range(21, 42), *range(21), 43, 42, 45, 44, 47, 46]
MIRROR_ORDER += [48, 49, 50, 51, 53, 52, *range(58, 62), *range(54, 58)]

RAISED_DEPTH = 1.2  # shoulder widths below the shoulders; a hand that is lower is at rest
MAX_GAP = 0.6  # seconds for which a lost part is still taken to be on its way
HOLD = 0.05  # seconds for which a part stays where it was last seen


@dataclass(frozen=True)
class Landmarks:
    """One signer over time.

    x and y share one unit, the picture's height when they come from the tracker, and y points
    down. A hand's z is its depth from the wrist in that unit; other points have z = 0.
    What was not seen is NaN.
    """

    times: np.ndarray  # frames; seconds, ascending
    points: np.ndarray  # frames × POINT_COUNT × 3, float32

    @classmethod
    def stack(cls, times: Sequence[float], points: Sequence[np.ndarray]) -> Self:
        """Join single frames, as the tracker gives them."""
        stacked = np.array(points, np.float32).reshape(-1, POINT_COUNT, 3)
        return cls(np.array(times, np.float64), stacked)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls.stack(stored["times"], stored["points"])

    def to_dict(self) -> dict[str, np.ndarray]:
        """Two flat arrays, the form in which datasets store landmarks."""
        return {"times": self.times, "points": self.points.ravel()}

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, frames: slice | np.ndarray) -> Self:
        return replace(self, times=self.times[frames], points=self.points[frames])

    def between(self, start: float, end: float) -> Self:
        """The frames from `start` to `end`, both included."""
        return self[(self.times >= start) & (self.times <= end)]

    @property
    def person_seen(self) -> np.ndarray:
        """For each frame, whether somebody is in view."""
        return ~np.isnan(self.points[:, SHOULDERS, 0]).any(axis=1)

    @property
    def hands(self) -> np.ndarray:
        """frames × 2 × 21 × 3, the left hand first."""
        return self.points[:, HANDS].reshape(-1, 2, 21, 3)

    @property
    def hands_seen(self) -> np.ndarray:
        """frames × 2, the left hand first."""
        return ~np.isnan(self.hands[:, :, 0, 0])

    @property
    def hands_raised(self) -> np.ndarray:
        """frames × 2: whether each hand is seen, and is up in the signing space."""
        return self.normalized().hands[..., 1].mean(axis=2) < RAISED_DEPTH

    def normalized(self) -> Self:
        """With the origin between the shoulders and their width as the unit, in each frame."""
        left, right = self.points[:, SHOULDERS].swapaxes(0, 1)
        width = np.maximum(np.linalg.norm(left - right, axis=1), 1e-6)
        points = (self.points - ((left + right) / 2)[:, None]) / width[:, None, None]
        return replace(self, points=points)

    def at(self, times: np.ndarray, max_gap: float = MAX_GAP) -> Self:
        """Interpolate each part to `times`, across gaps of at most `max_gap` seconds."""
        points = np.full((len(times), POINT_COUNT, 3), np.nan, np.float32)
        for part in (LEFT_HAND, RIGHT_HAND, BODY, FACE):
            seen = ~np.isnan(self.points[:, part.start, 0])
            if not seen.any():
                continue
            known_times, known = self.times[seen], self.points[seen, part]
            position = np.interp(times, known_times, np.arange(len(known)))
            before, after = np.floor(position).astype(int), np.ceil(position).astype(int)
            share = (position - before)[:, None, None]
            since, until = times - known_times[before], known_times[after] - times
            bridged = (since >= 0) & (until >= 0) & (since + until <= max_gap)
            usable = bridged | (np.minimum(abs(since), abs(until)) <= HOLD)
            points[usable, part] = (known[before] * (1 - share) + known[after] * share)[usable]
        return replace(self, times=times, points=points)

    def mirrored(self, width: float = 0.0) -> Self:
        """As seen in a mirror. `width` is the picture's, to stay inside it."""
        points = self.points[:, MIRROR_ORDER].copy()
        points[..., 0] = width - points[..., 0]
        return replace(self, points=points)
