"""An attempt at a word → whether it matched and, if not, what was furthest off."""

from typing import NamedTuple

import numpy as np

from signscribe.alignment import Performance, align
from signscribe.boundaries import sign_core
from signscribe.landmarks import Landmarks
from signscribe.recognizer import Recognition
from signscribe.span import signing_span
from signscribe.vocabulary import fold

MATCH_RANK = 5  # among all words, since many share a sign or differ in the face alone

# The median differences between a fluent signer and the figure, which make the three comparable.
USUAL = {"handshape": 0.36, "place": 0.135, "movement": 0.095}
HAND_IN_USE = 0.5  # share of a sign for which a hand must be up to be part of it
MISPLACED = 0.12  # shoulder widths


class Feedback(NamedTuple):
    matched: bool
    furthest: str = ""  # one of USUAL's keys
    advice: str = ""


def assess(word: str, figure: Landmarks, attempt: Recognition) -> Feedback:
    """`attempt` has signs, ranked among all of the model's words."""
    if fold(word) in (fold(sign.gloss) for sign in attempt.signs[:MATCH_RANK]):
        return Feedback(True)
    assert attempt.landmarks is not None
    return Feedback(False, *furthest_off(figure, attempt.landmarks))


def furthest_off(figure: Landmarks, attempt: Landmarks) -> tuple[str, str]:
    """The part of the sign, and advice on it."""
    comparison = compare(figure, attempt)
    furthest = max(USUAL, key=lambda part: comparison.differences[part] / USUAL[part])
    if comparison.hand_missing:
        return "place", "The figure uses both hands: bring your other hand into place."
    if furthest == "handshape":
        return furthest, "Look at the figure's fingers, and at which way the palm faces."
    if furthest == "movement":
        return furthest, "Watch the path of the hand in slow motion, and whether it repeats."
    if abs(comparison.too_low) < MISPLACED:
        return furthest, "Look at how far to the side the figure signs."
    return furthest, f"Make the sign {'higher' if comparison.too_low > 0 else 'lower'}."


class Comparison(NamedTuple):
    differences: dict[str, float]
    too_low: float  # shoulder widths
    hand_missing: bool


def compare(figure: Landmarks, attempt: Landmarks) -> Comparison:
    """Of the hands that both use, without their way up and down."""
    model = _core(figure)
    _, learner, (steps, matches) = align(model, _core(attempt))
    needed = model.raised.mean(axis=0) >= HAND_IN_USE
    used = learner.raised.mean(axis=0) >= HAND_IN_USE
    both = model.raised[steps] & learner.raised[matches] & needed
    if not both.any():
        return Comparison({"handshape": 0.0, "place": 1.0, "movement": 0.0}, 1.0, False)
    shapes = np.linalg.norm(model.bones[steps] - learner.bones[matches], axis=-1).mean(axis=-1)
    offsets = learner.places[matches] - model.places[steps]
    by_hand = [offsets[both[:, side], side] for side in (0, 1) if both[:, side].any()]
    # What is the same throughout is a matter of place, and the remainder one of movement.
    shifts = np.array([hand.mean(axis=0) for hand in by_hand])
    wander = np.concatenate([hand - hand.mean(axis=0) for hand in by_hand])
    differences = {
        "handshape": float(shapes[both].mean()),
        "place": float(np.linalg.norm(shifts, axis=1).mean()),
        "movement": float(np.linalg.norm(wander, axis=1).mean()),
    }
    return Comparison(differences, float(shifts[:, 1].mean()), bool((needed & ~used).any()))


def _core(landmarks: Landmarks) -> Performance:
    span = signing_span(landmarks) or (landmarks.times[0], landmarks.times[-1])
    return Performance.of(landmarks, sign_core(landmarks, span))
