"""Recordings of single signs → one run of landmarks that signs them in a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from signscribe.boundaries import sign_core
from signscribe.landmarks import LEFT_HAND, RAISED_DEPTH, RIGHT_HAND, Landmarks
from signscribe.span import hand_motion, signing_span
from signscribe.tracking import TRACKING_FPS

REST_DEPTH = RAISED_DEPTH + 0.4  # shoulder widths below the shoulders
PACE = (0.8, 1.3)  # of a sentence, relative to the recordings
SIGN_PACE = (0.9, 1.1)  # of a sign within its sentence
TRAVEL_SECONDS = (0.2, 0.4)  # from one sign to the next, or to rest
REST_SECONDS = (0.1, 0.6)
LEFT_HANDED = 0.1  # the share of sentences


@dataclass(frozen=True)
class Recording:
    """One sign by a right-handed signer, relative to the shoulders."""

    whole: Landmarks  # from lifting the hands to lowering them
    stroke: Landmarks  # without the lifting and the lowering

    @classmethod
    def of(cls, landmarks: Landmarks) -> Self | None:
        """None if nobody signs in it."""
        span = signing_span(landmarks)
        if span is None:
            return None
        whole = landmarks.normalized().between(*span)
        left, right = hand_motion(whole).sum(axis=0)
        whole = whole.mirrored() if left > right else whole
        whole = whole.at(whole.times)  # fills the frames in which a hand was lost
        stroke = whole.between(*sign_core(whole, span))
        return cls(whole, stroke) if len(stroke) > 1 else None


def stitch(
    signs: Sequence[Recording], rests: bool, random: np.random.Generator
) -> tuple[Landmarks, np.ndarray]:
    """The sentence, and each sign's start and end in it, with half of the way into the sign.

    With `rests` the hands drop after each sign. Without, they travel straight to the next.
    """
    pace, bounds = random.uniform(*PACE), []
    frames: list[np.ndarray] = []

    def move_to(pose: np.ndarray, seconds: tuple[float, float]) -> None:
        frames.extend(_travel(frames[-1], pose, round(random.uniform(*seconds) * TRACKING_FPS)))

    def rest() -> None:
        move_to(_at_rest(frames[-1]), TRAVEL_SECONDS)
        move_to(frames[-1], REST_SECONDS)

    for sign in signs:
        motion = sign.whole if rests else sign.stroke
        step = pace * random.uniform(*SIGN_PACE) / TRACKING_FPS
        poses = motion.at(np.arange(motion.times[0], motion.times[-1] + 1e-6, step)).points
        if not frames:
            frames.append(_at_rest(poses[0]))
            move_to(frames[-1], REST_SECONDS)
        elif rests:
            rest()
        leaving = len(frames)
        move_to(poses[0], TRAVEL_SECONDS)
        start = (leaving + len(frames) - 1) // 2
        frames.extend(poses[1:])
        bounds.append((start, len(frames) - 1))
    rest()
    sentence = Landmarks.stack(list(np.arange(len(frames)) / TRACKING_FPS), frames)
    sentence = sentence.mirrored() if random.random() < LEFT_HANDED else sentence
    return sentence, sentence.times[np.array(bounds)]


def _at_rest(pose: np.ndarray) -> np.ndarray:
    lowered = pose.copy()
    for hand in (LEFT_HAND, RIGHT_HAND):
        lowered[hand, 1] += REST_DEPTH - pose[hand, 1].mean()
    return lowered


def _travel(start: np.ndarray, end: np.ndarray, count: int) -> np.ndarray:
    """Frames that speed up and slow down as an arm does. An unseen hand is one at rest."""
    origin = np.where(np.isnan(start), _at_rest(end), start)
    target = np.where(np.isnan(end), _at_rest(start), end)
    share = np.linspace(0, 1, max(count, 1) + 1)[1:-1, None, None]
    eased = share**2 * (3 - 2 * share)
    return np.concatenate([origin + (target - origin) * eased, end[None]])
