"""Where in a clip the signing is."""

import numpy as np

from signscribe.landmarks import RAISED_DEPTH, SHOULDERS, Landmarks

MOTION_LAG = 0.12  # seconds before and after a frame over which its motion is measured
MIN_MOTION = 0.06  # shoulder widths; less is the tracker's jitter or a person's sway
MIN_TRAVEL = 0.09  # shoulder widths that a hand's fastest joints cover in the smallest signs
MAX_PAUSE = 0.6  # seconds; hands that are down for longer have ended the sign
MAX_STILL = 1.5  # seconds; so have hands that are up but still for longer
HOLD = 0.2  # seconds of stillness that are kept at each end

FAINT_TRAVEL = 0.03  # shoulder widths; a hand that keeps still before a steady camera covers none
FAINT_DEPTH = 0.5  # shoulder widths below the shoulders: small signs are made at face or chest
FAINT_SECONDS = (0.3, 3.0)  # a hand that stays there for longer is resting


def hand_motion(landmarks: Landmarks) -> np.ndarray:
    """frames × 2: how far each raised hand's five fastest joints move around each frame."""
    steady = landmarks.normalized()
    now = steady.hands[..., :2]
    before, after = (
        np.where(np.isnan(hands), now, hands)
        for lag in (-MOTION_LAG, MOTION_LAG)
        for hands in [steady.at(steady.times + lag).hands[..., :2]]
    )
    travel = np.linalg.norm(now - before, axis=-1) + np.linalg.norm(after - now, axis=-1)
    return np.where(landmarks.hands_raised, np.sort(travel)[..., -5:].mean(axis=-1), 0)


def runs(times: np.ndarray, chosen: np.ndarray, max_gap: float) -> list[np.ndarray]:
    """The chosen frames' numbers, divided wherever more than `max_gap` seconds lie between."""
    (frames,) = np.nonzero(chosen)
    breaks = np.nonzero(np.diff(times[frames]) > max_gap)[0] + 1
    return np.split(frames, breaks) if len(frames) else []


def signing_span(landmarks: Landmarks) -> tuple[float, float] | None:
    """Start and end of the main stretch of moving, raised hands. None if there is none."""
    times = landmarks.times
    moving = hand_motion(landmarks).max(axis=1, initial=0) > MIN_MOTION
    # Height counts, so that reaching for the stop button loses to the sign.
    weights = moving * (RAISED_DEPTH - _higher_hand_depth(landmarks)).clip(0, 1)
    best, span = 0.0, None
    for raised in runs(times, landmarks.hands_raised.sum(axis=1) > 0, MAX_PAUSE):
        for run in runs(times[raised], moving[raised], MAX_STILL):
            frames = raised[run]
            if weights[frames].sum() > best and _travel(landmarks[frames]) > MIN_TRAVEL:
                best = weights[frames].sum()
                start = max(times[frames[0]] - HOLD, times[raised[0]])
                span = float(start), float(min(times[frames[-1]] + HOLD, times[raised[-1]]))
    return span


def faint_span(landmarks: Landmarks) -> tuple[float, float] | None:
    """When a high hand stirs, as in a clip that is cut to a small sign such as COLOR or WHO.

    A swaying person's still hand stirs as much, so this may be no sign at all.
    """
    high = landmarks[_higher_hand_depth(landmarks) < FAINT_DEPTH]
    if not len(high) or _travel(high) <= FAINT_TRAVEL:
        return None
    start, end = float(high.times[0]), float(high.times[-1])
    return (start, end) if FAINT_SECONDS[0] <= end - start <= FAINT_SECONDS[1] else None


def _higher_hand_depth(landmarks: Landmarks) -> np.ndarray:
    depths = landmarks.normalized().hands[..., 1].mean(axis=2)
    return np.fmin.reduce(depths, axis=1, initial=RAISED_DEPTH)


def _travel(landmarks: Landmarks) -> float:
    """How far apart the places are that either hand's five busiest joints visit.

    They must move in the picture and against the shoulders: either alone may be the camera's
    shake or the tracker's doubt about the shoulders.
    """
    left, right = landmarks.points[:, SHOULDERS].swapaxes(0, 1)
    in_picture = landmarks.hands / np.linalg.norm(left - right, axis=1).mean()
    hands = np.stack([in_picture, landmarks.normalized().hands], axis=1)[..., :2]
    ranges = np.linalg.norm(np.nan_to_num(np.fmax.reduce(hands) - np.fmin.reduce(hands)), axis=-1)
    return float(np.sort(ranges)[..., -5:].mean(axis=-1).min(axis=0).max())
