"""Single signs joined into made-up runs of signing, with the place where each one ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signscribe import boundaries
from signscribe.boundaries import sign_core
from signscribe.landmarks import RAISED_DEPTH, Landmarks
from signscribe.span import signing_span

FPS = 25
STEPS = 96  # of each chain
JOINS = {"rest": 0.3, "glide": 0.35, "cut": 0.25, "hold": 0.1}  # and how often each is used
SETTLING = 7  # frames for which a sign is held still before it counts as ended


class SingleSign(NamedTuple):
    joints: np.ndarray  # frames at FPS × 2 × joints × 3
    marks: np.ndarray  # the frames at which the hands rise, the sign starts, it ends, they are down


def single_sign(landmarks: Landmarks) -> SingleSign | None:
    span = signing_span(landmarks)
    if span is None:
        return None
    times = np.arange(landmarks.times[0], landmarks.times[-1] + 1e-6, 1 / FPS)
    marks = np.searchsorted(times, [span[0], *sign_core(landmarks, span), span[1]])
    marks = marks.clip(0, len(times) - 1)
    joints = boundaries.hand_joints(landmarks, times).astype(np.float16)
    return SingleSign(joints, marks) if marks[2] - marks[1] > 3 else None


def chain(signs: Sequence[SingleSign], random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Features, and `inside` and `ending` as the network should give them, for STEPS steps."""
    stride = FPS * boundaries.STEP * np.exp(random.normal(0.05, 0.17))
    parts: list[np.ndarray] = []
    cores, length, join = [], 0, "rest" if random.random() < 0.7 else "cut"
    while length <= (STEPS + 1) * stride:
        following = str(random.choice(list(JOINS), p=list(JOINS.values())))
        sign = signs[int(random.integers(len(signs)))]
        joints, start, end = _trimmed(sign, join, following, random)
        link = _link(parts[-1][-1], joints[0], join, random) if parts else joints[:0]
        length += len(link)
        cores.append((length + start, length + end + SETTLING * (following == "hold")))
        parts += [link, joints]
        length, join = length + len(joints), following

    frames = np.arange(STEPS + 1) * stride
    joints = _varied(np.concatenate(parts)[frames.round().astype(int)], random)
    starts, ends = np.array(cores).T
    then = frames[1:, None] - boundaries.INSIDE_LAG * stride
    inside = ((then >= starts) & (then <= ends)).any(axis=1)
    off = abs(frames[1:, None] - ends).min(axis=1) / stride
    ending = np.roll(np.exp(-((off / 1.6) ** 2)), boundaries.ENDING_LAG)
    ending[: boundaries.ENDING_LAG] = 0
    return boundaries.features(joints), np.stack([inside, ending], axis=1).astype(np.float32)


def _trimmed(
    sign: SingleSign, before: str, after: str, random: np.random.Generator
) -> tuple[np.ndarray, int, int]:
    """The frames that suit these joins, and where the sign starts and ends in them."""
    rise, start, end, down = sign.marks
    first = {"rest": max(0, rise - random.integers(12)), "cut": random.integers(rise, start + 1)}
    last = {"rest": down + random.integers(12), "cut": random.integers(end, down + 1)}
    head = first.get(before, start)
    joints = sign.joints[head : last.get(after, end - 1) + 1].astype(np.float32)
    return joints, start - head, end - head


def _link(
    last: np.ndarray, first: np.ndarray, join: str, random: np.random.Generator
) -> np.ndarray:
    """The frames between two signs."""
    if join == "cut":  # where the tracker may need a moment to find the hands again
        return np.full((random.choice([0, 0, 1, 3]), *last.shape), np.nan, np.float32)
    still = {"rest": random.choice([0, 3, 10, 40]), "hold": random.integers(SETTLING, 60)}
    sway = random.normal(0, 0.002, (still.get(join, 0), 2, 1, 3)).cumsum(axis=0)
    last_or_down = np.where(np.isnan(last), _lowered(first), last)
    first_or_down = np.where(np.isnan(first), _lowered(last), first)
    distance = np.nan_to_num(np.linalg.norm((first_or_down - last_or_down)[:, 0], axis=1)).max()
    frames = round((3 + 5 * distance) * random.uniform(0.7, 1.5))
    share = (1 - np.cos(np.linspace(0, np.pi, frames + 2)[1:-1, None, None, None])) / 2
    glide = last_or_down * (1 - share) + first_or_down * share
    # Real hands never travel straight, nor without the tracker's noise.
    glide += np.sin(share * np.pi) * random.normal(0, 0.05, (2, 1, 3))
    link = np.concatenate([last + sway, glide])
    return link + random.normal(0, random.uniform(0, 0.008), link.shape)


def _lowered(hands: np.ndarray) -> np.ndarray:
    return hands + (RAISED_DEPTH + 0.2 - hands[:, :1]) * [0, 1, 0]


def _varied(joints: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Another handedness, build and framing, and a tracker that misses a hand now and then."""
    if random.random() < 0.5:
        joints = joints[:, ::-1] * [-1, 1, 1]
    joints = joints @ (np.eye(3) + random.normal(0, 0.07, (3, 3)) * [[1], [1], [0]])
    joints += random.normal(0, 0.06, 3) + random.normal(0, random.uniform(0, 0.005), joints.shape)
    below_picture = joints[:, :, 0, 1] > random.uniform(0.6, 2.5)
    joints[below_picture | (random.random(joints.shape[:2]) < 0.015)] = np.nan
    return joints
