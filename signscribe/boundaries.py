"""A small recurrent network that watches the hands and says when a sign has ended.

It knows no words, so it serves every encoder. `trainers/boundaries.py` trains it.
"""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from signscribe.landmarks import FINGERTIPS, RAISED_DEPTH, Landmarks

WEIGHTS = Path(__file__).parent / "pretrained" / "boundaries.safetensors"
STEP = 0.08  # seconds between the moments that it reads
INSIDE_LAG, ENDING_LAG = 2, 3  # steps that it sees past a moment before it judges that moment
MAX_GAP = 0.3  # seconds between frames across which a hand is interpolated
ARRIVAL = 0.12  # shoulder widths below a sign's own height at which a rising hand has arrived

JOINTS = [9, 0, 5, 17, *FINGERTIPS]  # the palm's middle first
FEATURES = 114


class Moment(NamedTuple):
    time: float
    inside: float  # the chance that a sign was being made INSIDE_LAG steps earlier
    ending: float  # the chance that one ended ENDING_LAG steps earlier


def sign_core(landmarks: Landmarks, span: tuple[float, float]) -> tuple[float, float]:
    """A single sign's span without the lifting and the lowering of the hands."""
    times = np.linspace(*span, 48)
    depths = hand_joints(landmarks, times)[:, :, 0, 1]
    highest = np.nan_to_num(depths, nan=RAISED_DEPTH).min(axis=1)
    (arrived,) = np.nonzero(highest <= np.percentile(highest[12:36], 75) + ARRIVAL)
    return float(times[arrived[0]]), float(times[arrived[-1]])


def hand_joints(landmarks: Landmarks, times: np.ndarray) -> np.ndarray:
    """times × 2 × JOINTS × 3, in shoulder widths from the neck."""
    return landmarks.normalized().at(times, MAX_GAP).hands[:, :, JOINTS]


def features(joints: np.ndarray) -> np.ndarray:
    """Place, shape and their change, for each step of `hand_joints` but the first."""
    raised = joints[..., 1].mean(axis=2) < RAISED_DEPTH
    joints = np.where(raised[..., None, None], joints, np.nan)
    place, fingers = joints[:, :, 0, :2], joints[:, :, 1:] - joints[:, :, :1]
    size = np.linalg.norm(fingers[:, :, :3], axis=-1).sum(axis=-1, keepdims=True) + 1e-3
    shape = fingers.reshape(len(joints), 2, -1) / size
    travel, change = np.diff(place, axis=0) * 6, np.diff(shape, axis=0) * 3
    speeds = [np.linalg.norm(part, axis=-1, keepdims=True) for part in (travel, change / 2)]
    each_hand = [raised[1:, :, None], place[1:] * 2, shape[1:] * 1.5, travel, change, *speeds]
    apart = place[1:, 0] - place[1:, 1]
    columns = [np.concatenate(each_hand, axis=-1).reshape(len(apart), -1), apart * 2]
    columns.append(np.stack([np.hypot(*apart.T) * 2, raised[1:].any(axis=1)], axis=1))
    return np.nan_to_num(np.concatenate(columns, axis=1)).clip(-4, 4).astype(np.float32)


class BoundaryNetwork:
    """Follows one video or camera, a step at a time."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = _load(weights)
        self._state = np.zeros(self._weights["memory.weight_hh_l0"].shape[1], np.float32)

    def __call__(self, step: np.ndarray) -> np.ndarray:
        """One row of `features` → `inside` and `ending`. The middle is PyTorch's GRU."""
        seen = np.maximum(self._linear("read.{}", step), 0)
        new = self._linear("memory.{}_ih_l0", seen).reshape(3, -1)
        old = self._linear("memory.{}_hh_l0", self._state).reshape(3, -1)
        reset, keep = _sigmoid(new[:2] + old[:2])
        self._state = (1 - keep) * np.tanh(new[2] + reset * old[2]) + keep * self._state
        return _sigmoid(self._linear("judge.{}", self._state))

    def _linear(self, name: str, values: np.ndarray) -> np.ndarray:
        return self._weights[name.format("weight")] @ values + self._weights[name.format("bias")]


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(values / 2)) / 2


_load = functools.cache(load_file)
