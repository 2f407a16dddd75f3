"""Which sentences get stitched, and which split each belongs to."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from hub_datasets.corpus import TEST, TRAIN, VALIDATION
from hub_datasets.stitched_glosses import glosses_of
from signscribe.files import read_text

FAMILY_FILE = Path(__file__).with_name("stitched_family.yaml")
FAMILY = "model-written"  # the origin of its sentences
MOST_HELD_OUT = 0.4  # of the sentences that a split's clips can sign, so that training keeps some


@dataclass(frozen=True)
class Sentence:
    text: str
    glosses: list[str]
    origin: str


def family_sentences(per_pattern: int, random: np.random.Generator) -> Iterator[str]:
    """Each pattern of the model-written file, filled in at random. Some come out the same."""
    written = yaml.safe_load(read_text(FAMILY_FILE))
    phrases = {name: listed.split(", ") for name, listed in written["phrases"].items()}
    for pattern in written["sentences"].splitlines():
        for _ in range(per_pattern):
            filled = re.sub(r"{(\w+)}", lambda slot: random.choice(phrases[slot[1]]), pattern)
            yield re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", filled)


def signable(texts: Iterable[str], origin: str, signs: Collection[str]) -> list[Sentence]:
    """The distinct sentences that these signs can say, in lower case as captions are."""
    distinct = dict.fromkeys(" ".join(text.lower().split()) for text in texts)
    return [
        Sentence(text, glosses, origin) for text in distinct if (glosses := glosses_of(text, signs))
    ]


def divide(
    sentences: list[Sentence],
    signs: Mapping[str, Collection[str]],
    sizes: Mapping[str, int],
    random: np.random.Generator,
) -> dict[str, list[Sentence]]:
    """Hold out up to `sizes` sentences that a split's own `signs` can say, evenly by origin.

    No other sentence made of the same signs, in any order, is left in any split.
    """
    left = [sentences[index] for index in random.permutation(len(sentences))]
    origins = sorted({sentence.origin for sentence in sentences})
    splits: dict[str, list[Sentence]] = {TEST: [], VALIDATION: []}
    for split, held in splits.items():
        for origin in origins:
            possible = {
                frozenset(sentence.glosses): sentence
                for sentence in left
                if sentence.origin == origin
                and len(set(sentence.glosses)) > 1
                and _can_sign(sentence, signs[split])
            }
            count = min(sizes[split] // len(origins), int(len(possible) * MOST_HELD_OUT))
            taken = dict(list(possible.items())[:count])
            held += taken.values()
            left = [sentence for sentence in left if frozenset(sentence.glosses) not in taken]
    train = [sentence for sentence in left if _can_sign(sentence, signs[TRAIN])]
    return {TRAIN: train, VALIDATION: splits[VALIDATION], TEST: splits[TEST]}


def _can_sign(sentence: Sentence, signs: Collection[str]) -> bool:
    return all(gloss in signs for gloss in sentence.glosses)
