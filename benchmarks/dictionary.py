"""Whether the dictionary's figures are recognised, and how practice judges real signers.

python -m benchmarks.dictionary DATASET [--clips 400]

Practice is given test clips, each once as its own word and once as another's.
"""

import argparse

import numpy as np

from benchmarks.footage import examples
from signscribe.clip import Clip
from signscribe.dictionary import Dictionary
from signscribe.practice import USUAL, assess, compare
from signscribe.recognizer import Recognizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--clips", type=int, default=400)
    flags = parser.parse_args()
    recognizer, dictionary = Recognizer.from_pretrained(), Dictionary.load()
    every_word = list(range(len(recognizer.labels)))

    ranks = []
    for word in dictionary.words:
        signs = recognizer.recognize(Clip(None, dictionary[word].figure), every_word).signs
        ranks.append([*(sign.gloss for sign in signs), *[None] * 5, word].index(word))
    first, in_five = np.mean(np.array(ranks)[:, None] < [1, 5], axis=0)
    print(f"{len(ranks)} figures: own word first {first:.1%}, in the top five {in_five:.1%}")
    print(f"median signers {np.median(dictionary.tables['signers']):.0f}, no figure for:")
    print(len(dictionary.missing), "words:", ", ".join(dictionary.missing))

    chosen = [
        e for e in examples(flags.dataset, "test", flags.clips) if e.gloss in dictionary.words
    ]
    matched, differences = [], []
    for example, other in zip(chosen, chosen[1:] + chosen[:1], strict=True):
        attempt = recognizer.recognize(example.clip, every_word)
        words = (example.gloss, other.gloss)
        matched.append([assess(word, dictionary[word].figure, attempt).matched for word in words])
        comparison = compare(dictionary[example.gloss].figure, example.clip.tracked())
        differences.append([comparison.differences[part] for part in USUAL])
    right, wrong = np.mean(matched, axis=0)
    print(f"{len(chosen)} attempts: right word matched {right:.1%}, wrong word {wrong:.1%}")
    medians = zip(USUAL, np.median(differences, axis=0), strict=True)
    print("median differences:", ", ".join(f"{part} {value:.3f}" for part, value in medians))


if __name__ == "__main__":
    main()
