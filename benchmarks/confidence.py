"""How often confident answers are right, on a split's landmarks.

python -m benchmarks.confidence DATASET [--model M] [--split validation]

Clips that also stand in another split are left out.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from benchmarks.footage import in_one_split
from hub_datasets.opening import open_dataset
from signscribe import Recognizer
from signscribe.clip import Clip
from signscribe.landmarks import Landmarks
from signscribe.processors import LandmarkProcessor
from signscribe.span import signing_span
from signscribe.vocabulary import select_words
from trainers.clips import Clips
from trainers.non_signs import non_signs

LIFT_SECONDS = 0.25
NON_SIGN_TIMES = np.linspace(0, 2, 30)
SCORE_EDGES = np.linspace(0.1, 0.9, 9)


def lifted_and_lowered(clip: Clip) -> Clip:
    """A made-up movement that is no sign: the start of a real one, and the same backwards."""
    start, _ = signing_span(clip.tracked()) or clip.extent()
    up = clip.tracked().between(0, start + LIFT_SECONDS)
    times = [*up.times, *(2 * up.times[-1] - up.times[-2::-1])]
    return Clip(None, Landmarks.stack(times, [*up.points, *up.points[-2::-1]]))


def non_sign(clip: Clip, scratching: bool) -> Clip:
    """Made as the trainer makes them, from this clip's hand."""
    points = torch.from_numpy(LandmarkProcessor(len(NON_SIGN_TIMES))(clip)["points"])
    (made,) = non_signs(points[None], torch.tensor([scratching])).numpy()
    return Clip(None, Landmarks(NON_SIGN_TIMES, np.where(made[..., 3:], made[..., :3], np.nan)))


def describe(recognizer: Recognizer, rows: list[tuple[Clip, str]], words: list[int]) -> str:
    table = np.zeros((len(rows), 3))
    for row, (clip, gloss) in enumerate(rows):
        if (answer := recognizer.recognize(clip, words, 1)).signs:
            table[row] = answer.signs[0].score, answer.signs[0].gloss == gloss, answer.confident
    scores, right, confident = table.T
    gaps = np.bincount(np.digitize(scores, SCORE_EDGES), scores - right)
    return (
        f"{len(rows)} clips: top-1 {right.mean():.1%}, confident on {confident.mean():.1%}, "
        f"right on {right @ confident / max(confident.sum(), 1):.1%} of those, "
        f"calibration error {abs(gaps).sum() / len(rows):.3f}"
    )


def main(dataset: str, model: str | None, split: str) -> None:
    recognizer = Recognizer.from_pretrained(model)
    clips = Clips(open_dataset(dataset)[split], recognizer.encoder.processor)
    clips = clips.select(in_one_split(clips))
    rows = list(zip(clips, clips.rows["gloss"], strict=True))
    everything = select_words(recognizer.labels, None)
    print("all words,", describe(recognizer, rows, everything))
    for name in ("wlasl100", "everyday"):
        words = select_words(recognizer.labels, name)
        listed = {recognizer.labels[word] for word in words}
        inside, outside = ([row for row in rows if (row[1] in listed) == x] for x in (True, False))
        print(f"{name},", describe(recognizer, inside, words))
        print(f"{name}, other signs,", describe(recognizer, outside[::4], words))
    torch.manual_seed(0)
    movements: dict[str, Callable[[Clip], Clip]] = {
        "hands lifted and lowered": lifted_and_lowered,
        "scratching the head": partial(non_sign, scratching=True),
        "reaching": partial(non_sign, scratching=False),
    }
    for name, move in movements.items():
        made = [(move(clip), "") for clip, _ in rows[::4]]
        print(f"all words, {name},", describe(recognizer, made, everything))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--model")
    parser.add_argument("--split", default="validation")
    main(**vars(parser.parse_args()))
