"""Where each sign starts and ends, decided frame by frame, for cameras and files alike.

A sign ends when the hands go down, the signer is lost, or the boundary network sees it end. A cut
with no rest is provisional: if the pieces on its two sides read better as one, they are joined.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from signscribe.boundaries import (
    ENDING_LAG,
    INSIDE_LAG,
    STEP,
    BoundaryNetwork,
    Moment,
    features,
    hand_joints,
)
from signscribe.landmarks import Landmarks
from signscribe.span import MAX_PAUSE, signing_span

# Seconds.
MAX_SIGN = 5.0
MEMORY = MAX_SIGN + 1.5  # of the past that a decision can need
REST = 0.15  # with no hand up; a shorter loss is the tracker's
IDLE = 0.6  # with a hand up that makes no sign
MIN_SIGN = 0.22  # of a piece that the network must take for signing
LEAD_IN = 0.24  # kept of the movement into a sign

# Chosen on train and validation clips.
MIN_ENDING = 0.2  # the network's chance of an ending at which a cut is tried
ENDING_WEIGHT = 3.0  # of that chance's logarithm, against the logarithms of the words' scores
CUT_BONUS = 2.5
FIRST_CUT_BONUS = 1.0  # lower, since hands that have just come up mostly make one sign
REST_BONUS = 8.0  # more, for each second with no hand up

# Pieces of landmarks → each one's likeliest word and its score.
Judge = Callable[[Sequence[Landmarks]], list[tuple[int, float]]]


class Stretch(NamedTuple):
    start: float
    end: float


class Recent:
    """The frames of the last MEMORY seconds."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, np.ndarray]] = deque()

    def add(self, time: float, points: np.ndarray) -> None:
        self._frames.append((time, points))
        while self._frames[0][0] < time - MEMORY:
            self._frames.popleft()

    def __call__(self, count: int = 0) -> Landmarks:
        """The last `count` of them, or all."""
        frames = list(self._frames)[-count:]
        return Landmarks.stack([time for time, _ in frames], [points for _, points in frames])


class Segmenter:
    """Follows one video or camera. Its memory does not grow with the length."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._network = BoundaryNetwork()
        self.recent = Recent()
        self._moments: deque[Moment] = deque(maxlen=round(MEMORY / STEP))
        self._joints: np.ndarray | None = None
        self._opened = math.inf  # when the piece that is being signed began
        self._lifted = self._last_raised = -math.inf  # the hands' first and latest time up
        self._previous: Stretch | None = None

    def __call__(self, time: float, points: np.ndarray) -> list[Stretch]:
        """Takes a frame's points, as the tracker gives them. Returns the signs that it ends.

        A stretch that overlaps the one before it takes that one's place.
        """
        self.recent.add(time, points)
        latest = self.recent(2)
        if latest.hands_raised[-1].any():
            self._last_raised = time
            if self._opened == math.inf:
                self._opened = self._lifted = time
        found = []
        for end in self._endings(latest):
            # A movement that is too small for a sign stays, as the start of the next.
            piece = self._opened, end
            if self._signing(*piece) and signing_span(self.recent().between(*piece)):
                found += self._cut(end)
        if not latest.person_seen[-1]:
            found += self.finish()
            self._previous = None  # no sign goes on in the next shot
        elif time - self._last_raised >= REST:
            found += self.finish()
        elif time - self._opened >= MAX_SIGN or self._is_idle(time):
            found += self._cut(time)
        return found

    def finish(self) -> list[Stretch]:
        """End the sign that is being made, as when the video is over."""
        found = self._cut(self._last_raised, last=True)
        self._opened = math.inf
        return found

    def _endings(self, latest: Landmarks) -> list[float]:
        """Bring the network up to the latest frame. Returns the times of the endings it saw."""
        first = max(self._moments[-1].time + STEP if self._moments else 0, latest.times[0])
        times = np.arange(first, latest.times[-1] + 1e-4, STEP)
        if not len(times):
            return []
        joints = hand_joints(latest, times.clip(max=latest.times[-1]))
        before = joints[:1] if self._joints is None else self._joints
        self._joints, endings = joints[-1:], []
        for time, step in zip(times, features(np.concatenate([before, joints])), strict=True):
            self._moments.append(Moment(float(time), *self._network(step).tolist()))
            if len(self._moments) > 2:
                rising, peak, falling = (self._moments[index] for index in (-3, -2, -1))
                if peak.ending >= max(MIN_ENDING, rising.ending) and peak.ending > falling.ending:
                    endings.append(peak.time - ENDING_LAG * STEP)
        return endings

    def _is_idle(self, now: float) -> bool:
        """Whether a sign was made, and the hands have stayed up without making another."""
        signing = self._signing(self._opened, now)
        return bool(signing) and now - signing[-1] >= IDLE

    def _signing(self, start: float, end: float) -> list[float]:
        """The moments between these times that the network took for a sign, unless too few."""
        lagged = (m.time - INSIDE_LAG * STEP for m in self._moments if m.inside > 0.5)
        times = [time for time in lagged if start <= time <= end]
        return times if len(times) * STEP >= MIN_SIGN else []

    def _cut(self, end: float, last: bool = False) -> list[Stretch]:
        """Close the open piece at `end`. With `last`, the hands are down afterwards."""
        start, previous = self._opened, self._previous
        if end <= start:
            return []
        self._opened = end
        if previous and (start - previous.end > MAX_PAUSE or end - previous.start > MAX_SIGN):
            previous = None
        recent, signing = self.recent(), self._signing(start, end)
        if signing:
            # Encoders learn from clips that lift and lower the hands, so both are kept if seen.
            lead_in = LEAD_IN if start > self._lifted else MAX_PAUSE
            span = signing_span(recent.between(max(start, signing[0] - lead_in), end))
            if span and previous and self._are_one_sign(recent, previous, Stretch(*span)):
                span = previous.start, span[1]
        elif last and previous and self._lifted < previous.end >= end - MAX_PAUSE:
            span = previous.start, end
        else:
            span = None
        if span is None:
            return []
        self._previous = Stretch(*span)
        return [self._previous]

    def _are_one_sign(self, recent: Landmarks, first: Stretch, second: Stretch) -> bool:
        bounds = [first, second, (first.start, second.end)]
        (word, score), (next_word, next_score), (_, joined_score) = self._judge(
            [recent.between(*pair) for pair in bounds]
        )
        if word == next_word and second.start - first.end < 2 * REST:
            return True  # many signs repeat their movement
        # The network puts an ending before the hands come down, and `first` includes their way.
        rested = self._lifted > first.end
        start, end = first.end - (MAX_PAUSE if rested else STEP), second.start + STEP
        near = (m.ending for m in self._moments if start <= m.time - ENDING_LAG * STEP <= end)
        if rested:
            bonus = CUT_BONUS + REST_BONUS * (second.start - first.end)
        else:
            bonus = FIRST_CUT_BONUS if first.start <= self._lifted + MAX_PAUSE else CUT_BONUS
        evidence = ENDING_WEIGHT * math.log(max([1e-3, *near])) + bonus
        return math.log(joined_score) > math.log(score * next_score) / 2 + evidence
