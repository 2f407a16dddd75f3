"""Build the dictionary's figures, each the average of signers who sign a word alike."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm.auto import tqdm

from hub_datasets.opening import open_dataset
from signscribe import landmarks as parts
from signscribe.alignment import PALM, STEPS, Alignment, Performance, align, bones_of
from signscribe.dictionary import Dictionary, Entry, figure_of
from signscribe.errors import SignscribeError
from signscribe.files import refuse_existing, replacing
from signscribe.options import option, required, run
from signscribe.processors import LandmarkProcessor
from signscribe.span import signing_span
from trainers.clips import Clips

MIN_SIGNERS, MAX_SIGNERS = 2, 6
MAX_CANDIDATES = 12  # clips of a word that are compared

# Distances between two performances, as `align` measures them.
SAME_RECORDING = 0.2  # copies of one video circulate under several signers' numbers
ALIKE = 0.68  # 1 in 100 pairs of different words is as close
SAME_VARIANT = 0.85  # accepted only where no two are alike; 7 in 100 are as close

RESTING_PALMS = np.array([[0.5, 1.65, 0], [-0.5, 1.65, 0]])
RESTING_ELBOWS = np.array([[0.6, 0.85], [-0.6, 0.85]])


@dataclasses.dataclass(kw_only=True)
class DictionaryOptions:
    dataset: str = required("a folder or a Hub id; its train and validation splits are read")
    output: str = required("the .safetensors file to write")
    overwrite: bool = option(False, "replace an existing output")


class Take(NamedTuple):
    performance: Performance
    signer: int
    variant: int  # the corpus's own number for this way of signing the word


def read_takes(dataset: str) -> dict[str, list[Take]]:
    splits = open_dataset(dataset)
    takes: dict[str, list[Take]] = defaultdict(list)
    for split in (splits[name] for name in ("train", "validation") if name in splits):
        clips = Clips(split, LandmarkProcessor())
        columns = {"gloss", "signer_id", "variation_id"}.intersection(split.column_names)
        for clip, row in zip(clips, clips.rows.select_columns(list(columns)), strict=True):
            of_word, span = takes[row["gloss"]], signing_span(clip.tracked())
            if span and len(of_word) < MAX_CANDIDATES:
                performance = Performance.of(clip.tracked(), span)
                of_word.append(Take(performance, row["signer_id"], row.get("variation_id") or 0))
    return takes


def commonest_variant(takes: Sequence[Take]) -> list[Performance]:
    """One performance a signer, the most typical first. Empty if no two signers agree."""
    distances = np.full((len(takes), len(takes)), np.inf)
    for (i, one), (j, other) in itertools.combinations(enumerate(takes), 2):
        if one.signer != other.signer and one.variant == other.variant:
            distances[i, j] = distances[j, i] = align(one.performance, other.performance).distance
    copies = np.triu(distances < SAME_RECORDING).any(axis=0)
    distances[copies] = distances[:, copies] = np.inf
    if distances.min(initial=np.inf) > SAME_VARIANT:
        return []
    centre = int(((SAME_VARIANT - distances).clip(0) ** 2).sum(axis=1).argmax())
    group = {takes[centre].signer: takes[centre].performance}
    for other_row in np.argsort(distances[centre]):
        if len(group) < MIN_SIGNERS or distances[centre, other_row] <= ALIKE:
            group.setdefault(takes[other_row].signer, takes[other_row].performance)
    return list(group.values())[:MAX_SIGNERS]


def average(group: Sequence[Performance]) -> Entry | None:
    """A right-handed figure. A hand is shown only while at least two signers raise it."""
    left, right = group[0].activity
    model = group[0].mirrored() if left > right else group[0]
    points = np.array([_at_model_pace(align(model, member)) for member in group])
    hands = points[:, :, parts.HANDS].reshape(len(group), STEPS, 2, 21, 3)
    raised = ~np.isnan(hands[..., 0, 0])
    shown = raised.sum(axis=0) >= max(MIN_SIGNERS, len(group) / 2)
    face = _mean(points[:, :, parts.FACE, :2].reshape(-1, 14, 2))
    if shown.any(axis=1).sum() < STEPS / 2 or np.isnan(face).any():
        return None

    # The mean of directions is short wherever signers differ, which would shrink the fingers.
    bones = _mean(bones_of(hands))
    lengths = _mean(np.linalg.norm(bones_of(hands), axis=-1, keepdims=True))
    bones *= lengths / (np.linalg.norm(bones, axis=-1, keepdims=True) + 1e-6)
    shapes = np.zeros((STEPS, 2, 21, 3))
    for joint, parent in enumerate(parts.HAND_PARENTS[1:], 1):
        shapes[:, :, joint] = shapes[:, :, parent] + bones[:, :, joint - 1]
    shapes[..., :2] -= shapes[:, :, PALM, None, :2]
    palms = _mean(hands[:, :, :, PALM]) * [1, 1, 0]
    elbows = _mean(np.where(raised[..., None], points[:, :, parts.ELBOWS, :2], np.nan))

    figure_hands = _completed(shapes, shown) + _completed(palms, shown, RESTING_PALMS)[:, :, None]
    seconds = float(np.mean([np.ptp(member.landmarks.times) for member in group]))
    figure = figure_of(figure_hands, _completed(elbows, shown, RESTING_ELBOWS), face, seconds)
    return Entry(figure, len(group))


def _at_model_pace(alignment: Alignment) -> np.ndarray:
    """The other performance's points at each of the model's steps, without lowered hands."""
    points = alignment.other.landmarks.points.copy()
    points[:, parts.HANDS][~alignment.other.raised.repeat(21, axis=1)] = np.nan
    steps, matches = alignment.pairs
    return np.array([_mean(points[matches[steps == step]]) for step in range(STEPS)])


def _mean(values: np.ndarray) -> np.ndarray:
    """Over the first axis, of what was seen."""
    count = (~np.isnan(values)).sum(axis=0)
    return np.nansum(values, axis=0) / np.where(count, count, np.nan)


def _completed(
    values: np.ndarray, shown: np.ndarray, at_rest: np.ndarray | None = None
) -> np.ndarray:
    """steps × 2 × anything, gaps bridged. Before and after, a hand rests or keeps its value."""
    completed, steps = np.zeros_like(values), np.arange(STEPS)
    for side in (0, 1):
        known = steps[shown[:, side]]
        if len(known):
            columns = values[known, side].reshape(len(known), -1).T
            bridged = np.array([np.interp(steps, known, column) for column in columns]).T
            completed[:, side] = bridged.reshape(completed[:, side].shape)
        if at_rest is not None:
            outside = (steps < known.min(initial=STEPS)) | (steps > known.max(initial=-1))
            completed[outside, side] = at_rest[side]
    return completed


def main(options: DictionaryOptions) -> None:
    output = Path(options.output)
    if not options.overwrite:
        refuse_existing(output)
    entries, missing = {}, []
    for word, takes in tqdm(sorted(read_takes(options.dataset).items()), desc="Averaging"):
        group = commonest_variant(takes)
        if entry := average(group) if group else None:
            entries[word] = entry
        else:
            missing.append(word)
    if not entries:
        raise SignscribeError(f"{options.dataset} has no word that two signers sign alike")
    with replacing(output) as draft:
        Dictionary.of(entries, missing).save(draft)
    print(f"{output}: {len(entries)} figures; {len(missing)} words have no two signers alike")


if __name__ == "__main__":
    run(main, DictionaryOptions)
