"""Build sentences by stitching the landmarks of single signs together.

They are English word by word, and not ASL. Each split uses only the clips of that split.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import datasets
import numpy as np
from datasets import List, Value
from tqdm.auto import tqdm

from hub_datasets.annotations import read_table
from hub_datasets.corpus import SPLITS, TEST, TRAIN, VALIDATION
from hub_datasets.how2sign import COLUMNS
from hub_datasets.opening import open_dataset
from hub_datasets.parquet import LANDMARKS, Row, sentence_features
from hub_datasets.stitched_glosses import in_signed_order
from hub_datasets.stitched_motion import Recording, stitch
from hub_datasets.stitched_sentences import FAMILY, Sentence, divide, family_sentences, signable
from hub_datasets.writer import DatasetWriter, OutputOptions
from model_cards.credits import HOW2SIGN
from model_cards.dataset import DatasetFacts, facts_of
from signscribe.errors import SignscribeError
from signscribe.files import read_text
from signscribe.landmarks import Landmarks
from signscribe.options import option, required, run

FEATURES = sentence_features(
    landmarks=LANDMARKS,
    glosses=List(Value("string")),
    sign_times=List(List(Value("float64"))),
    clip_ids=List(Value("string")),
    origin=Value("string"),
    transitions=Value("string"),
)
DESCRIPTION = (
    "The sentences are stitched: landmarks of single signs, joined in English word order without "
    "articles and copulas. They are not ASL as Deaf people sign it. Sentences whose origin is "
    f"{FAMILY} were written by a language model."
)


@dataclass(kw_only=True)
class StitchOptions(OutputOptions):
    words: str = required("a dataset of words with landmarks: a folder or a Hub id")
    how2sign: list[str] | None = option(None, "How2Sign's .csv lists, for their English")
    sentences: str | None = option(None, "a text file of further sentences, one a line")
    family_variants: int = option(12, "fillings of each model-written pattern; 0 leaves them out")
    max_signs: int = option(8, "longer sentences are left out")
    test_size: int = 400
    validation_size: int = 200
    rests: float = option(0.5, "the share of sentences in which the hands drop after each sign")
    seed: int = 0


class Signs:
    """One split's recordings of the glosses that are needed."""

    def __init__(self, split: datasets.Dataset | None, needed: set[str]) -> None:
        self.by_gloss: dict[str, list[tuple[str, object, Recording]]] = defaultdict(list)
        if split is None:
            return
        split = split.select([row for row, gloss in enumerate(split["gloss"]) if gloss in needed])
        for row in split.select_columns([name for name in split.column_names if name != "video"]):
            usable = row["landmarks"] and not row.get("duplicate_across_splits")
            if usable and (recording := Recording.of(Landmarks.from_dict(row["landmarks"]))):
                self.by_gloss[row["gloss"]].append((row["video_id"], row["signer_id"], recording))

    def choose(
        self, glosses: list[str], random: np.random.Generator
    ) -> tuple[list[str], list[Recording]]:
        """A recording of each gloss, by the signer of the one before where there is one."""
        ids, recordings, signer = [], [], None
        for gloss in glosses:
            takes = [take for take in self.by_gloss[gloss] if take[1] == signer]
            takes = takes or self.by_gloss[gloss]
            clip_id, signer, recording = takes[random.integers(len(takes))]
            ids.append(clip_id)
            recordings.append(recording)
        return ids, recordings


def read_sentences(options: StitchOptions, signs: set[str]) -> list[Sentence]:
    texts = {
        FAMILY: family_sentences(options.family_variants, np.random.default_rng(options.seed)),
        HOW2SIGN.name: (
            row.get("sentence", "")
            for path in options.how2sign or []
            for _, row in read_table(path, COLUMNS, required=["sentence"])
        ),
        "own": read_text(options.sentences).splitlines() if options.sentences else [],
    }
    found = [sentence for origin in texts for sentence in signable(texts[origin], origin, signs)]
    return [sentence for sentence in found if len(sentence.glosses) <= options.max_signs]


def stitched_rows(
    split: str, sentences: list[Sentence], signs: Signs, options: StitchOptions
) -> Iterator[Row]:
    for number, sentence in enumerate(tqdm(sentences, desc=f"Stitching {split}")):
        random = np.random.default_rng([options.seed, SPLITS.index(split), number])
        glosses, rests = in_signed_order(sentence.glosses, random), random.random() < options.rests
        clip_ids, recordings = signs.choose(glosses, random)
        landmarks, sign_times = stitch(recordings, rests, random)
        yield {
            "text": sentence.text,
            "video_id": f"stitched-{split}-{number}",
            "start": 0.0,
            "end": landmarks.times[-1],
            "landmarks": landmarks.to_dict(),
            "glosses": glosses,
            "sign_times": sign_times,
            "clip_ids": clip_ids,
            "origin": sentence.origin,
            "transitions": "rests" if rests else "flowing",
        }


def main(options: StitchOptions) -> None:
    writer, words = DatasetWriter(options), open_dataset(options.words)
    columns = ["landmarks", "gloss", "video_id", "signer_id"]
    if TRAIN not in words or not set(columns) <= set(words[TRAIN].column_names):
        raise SignscribeError(
            f"{options.words} has no train split of words with landmarks: build it with --landmarks"
        )
    sentences = read_sentences(options, set(words[TRAIN]["gloss"]))
    if not sentences:
        raise SignscribeError(f"No sentence can be signed with the words of {options.words}")
    if not writer.finished([sentences, {name: list(words[name]["video_id"]) for name in words}]):
        needed = {gloss for sentence in sentences for gloss in sentence.glosses}
        signs = {name: Signs(words.get(name), needed) for name in SPLITS}
        splits = divide(
            sentences,
            {name: signs[name].by_gloss for name in SPLITS},
            {TEST: options.test_size, VALIDATION: options.validation_size},
            np.random.default_rng(options.seed),
        )
        source = facts_of(options.words)
        credits = [*source.credits, *([HOW2SIGN] if options.how2sign else [])]
        sizes = writer.write(
            FEATURES,
            {name: stitched_rows(name, splits[name], signs[name], options) for name in SPLITS},
            DatasetFacts(f"Sentences stitched from {source.name}", credits, DESCRIPTION),
        )
        print(", ".join(f"{size:,} {name}" for name, size in sizes.items()), "sentences")
    writer.push()


if __name__ == "__main__":
    run(main, StitchOptions)
