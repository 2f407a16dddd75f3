"""Lining up two performances of a sign, whatever their pace and whichever hand leads."""

from typing import NamedTuple, Self

import numpy as np

from signscribe.landmarks import HAND_PARENTS, RAISED_DEPTH, Landmarks

STEPS = 20
PALM = 9  # the joint that stands for the hand's place
FAR = 0.8  # shoulder widths; places further apart are no more unlike
SHAPE_WEIGHT = 0.6  # shoulder widths that a unit of difference in the bones' directions is worth
STALL_COST = 0.03  # of a step that only one of the two performances takes


class Performance(NamedTuple):
    """A sign at STEPS even moments, in shoulder widths from the neck."""

    landmarks: Landmarks
    raised: np.ndarray  # steps × 2
    places: np.ndarray  # steps × 2 × (x, y); a hand that is down is at rest beside the body
    bones: np.ndarray  # steps × 2 × 20 × 3, each of length 1; zero for a hand that is down

    @classmethod
    def of(cls, landmarks: Landmarks, span: tuple[float, float]) -> Self:
        return cls._from_steps(landmarks.normalized().at(np.linspace(*span, STEPS)))

    @classmethod
    def _from_steps(cls, steps: Landmarks) -> Self:
        raised = steps.hands_raised
        at_rest = [[0.4, RAISED_DEPTH], [-0.4, RAISED_DEPTH]]
        places = np.where(raised[..., None], steps.hands[:, :, PALM, :2], at_rest)
        bones = bones_of(steps.hands)
        bones /= np.linalg.norm(bones, axis=-1, keepdims=True) + 1e-6
        return cls(steps, raised, places, np.where(raised[..., None, None], bones, 0))

    def mirrored(self) -> Self:
        return self._from_steps(self.landmarks.mirrored())

    @property
    def activity(self) -> np.ndarray:
        """For each hand, how much of the sign it makes: by its height and its travel."""
        travel = np.linalg.norm(np.diff(self.places, axis=0), axis=-1).sum(axis=0)
        return (RAISED_DEPTH - self.places[..., 1]).sum(axis=0) + 3 * travel


class Alignment(NamedTuple):
    distance: float  # in shoulder widths, for each step
    other: Performance  # mirrored, if it fits better so
    pairs: np.ndarray  # 2 × matches: steps of the model, and the other's steps that go with them


def bones_of(hands: np.ndarray) -> np.ndarray:
    return hands[..., 1:, :] - hands[..., HAND_PARENTS[1:], :]


def align(model: Performance, other: Performance) -> Alignment:
    """Dynamic time warping of `other`, and of its mirror image, onto `model`."""
    sides = (_warp(model, side) for side in (other, other.mirrored()))
    return min(sides, key=lambda alignment: alignment.distance)


def _warp(model: Performance, other: Performance) -> Alignment:
    apart = np.linalg.norm(model.places[:, None] - other.places, axis=-1).clip(max=FAR)
    agreement = np.einsum("ihbk,jhbk->ijh", model.bones, other.bones) / model.bones.shape[2]
    unlike = np.sqrt((2 - 2 * agreement).clip(0)) * (model.raised[:, None] & other.raised)
    hands = max(1.0, (model.raised.sum() + other.raised.sum()) / 2 / STEPS)
    costs = ((apart + SHAPE_WEIGHT * unlike).sum(axis=-1) / hands).tolist()

    best = {(-1, -1): (0.0, (-1, -1))}  # for each pair of steps: its total, and the pair before
    for i, row in enumerate(costs):
        for j, cost in enumerate(row):
            ways = [
                ((i - 1, j - 1), cost * 2),
                ((i - 1, j), cost + STALL_COST),
                ((i, j - 1), cost + STALL_COST),
            ]
            best[i, j] = min((best[way][0] + more, way) for way, more in ways if way in best)
    path = [(STEPS - 1, STEPS - 1)]
    while path[-1] != (0, 0):
        path.append(best[path[-1]][1])
    return Alignment(best[path[0]][0] / (2 * STEPS), other, np.array(path[::-1]).T)
