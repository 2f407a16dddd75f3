"""How well signs are learned from three clips each, and what that costs the built-in words.

python -m benchmarks.taught_signs DATASET --model M [--draws 5]

M must have been trained without some of the dataset's words. Each draw teaches 20 of those from
train clips, and tries them on the train and validation clips of other signers.
"""

import argparse
from collections import defaultdict

import numpy as np

from benchmarks.footage import Example, examples
from signscribe.recognizer import Recognizer
from signscribe.taught import MAX_EXAMPLES, TaughtSigns

WORDS = 20


def lesson(
    unknown: dict[str, list[Example]], validation: list[Example], seed: int
) -> tuple[TaughtSigns, list[Example]]:
    """Taught signs, and the clips to try them on."""
    random, signs, trials = np.random.default_rng(seed), TaughtSigns(), []
    for word in random.permutation(sorted(unknown))[:WORDS].tolist():
        teachers = [unknown[word][i] for i in random.permutation(len(unknown[word]))[:MAX_EXAMPLES]]
        for teacher in teachers:
            signs = signs.with_example(word, teacher.clip.tracked())
        heard = {teacher.signer for teacher in teachers}
        trials += [
            e for e in unknown[word] + validation if e.gloss == word and e.signer not in heard
        ]
    return signs, trials


def top1(recognizer: Recognizer, trials: list[Example], among: set[str] | None = None) -> float:
    every_word, right = list(range(len(recognizer.labels))), 0
    for trial in trials:
        ranked = recognizer.recognize(trial.clip, every_word, len(every_word) if among else 1).signs
        right += next(s.gloss for s in ranked if not among or s.gloss in among) == trial.gloss
    return right / len(trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--model", required=True)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--clips", type=int, default=500, help="of built-in words")
    flags = parser.parse_args()
    recognizer = Recognizer.from_pretrained(flags.model)
    known, by_word = set(recognizer.labels), defaultdict(list)
    for example in examples(flags.dataset, "train", without=known):
        by_word[example.gloss].append(example)
    unknown = {word: clips for word, clips in by_word.items() if len(clips) >= MAX_EXAMPLES}
    validation = examples(flags.dataset, "validation", without=known)
    built_in = examples(flags.dataset, "validation", flags.clips, without=set(by_word))
    before = top1(recognizer, built_in)
    print(f"{len(unknown)} unknown words; built-in top-1 {before:.1%} on {len(built_in)} clips")

    rows = []
    for seed in range(flags.draws):
        signs, trials = lesson(unknown, validation, seed)
        taught = recognizer.with_signs(signs)
        among, beside = top1(taught, trials, set(signs.examples)), top1(taught, trials)
        rows.append([len(trials), among, beside, before - top1(taught, built_in)])
    count, among, beside, lost = np.mean(rows, axis=0)
    print(f"mean of {flags.draws} draws, of {count:.0f} trials each:")
    print(f"top-1 among the taught {among:.1%}, beside the built-in words {beside:.1%}")
    print(
        f"built-in words lose {lost * 100:.2f} points, at worst {np.max(rows, axis=0)[3] * 100:.2f}"
    )


if __name__ == "__main__":
    main()
