"""A landmark model's accuracy on validation clips, from one reading and from all, with no priors.

python -m benchmarks.readings DATASET --model M [--vocabulary WORDS]

Clips that stand in another split too are left out.
"""

import argparse

import numpy as np

from benchmarks.footage import in_one_split
from hub_datasets.opening import open_dataset
from signscribe.encoder import Encoder
from signscribe.vocabulary import select_words
from trainers.clips import Clips


def main(dataset: str, model: str, vocabulary: str | None) -> None:
    encoder = Encoder.from_pretrained(model)
    clips = Clips(open_dataset(dataset)["validation"], encoder.processor)
    clips = clips.select(in_one_split(clips))
    words = select_words(encoder.labels, vocabulary)
    names, glosses = np.array(encoder.labels)[words], np.array(clips.rows["gloss"])
    logits = np.array([encoder.network(encoder.processor.readings(clip)).logits for clip in clips])
    for way, scores in {"one reading": logits[:, 0], "all readings": logits.mean(axis=1)}.items():
        hits = names[np.argsort(-scores[:, words])[:, :5]] == glosses[:, None]
        first, among_five = hits[:, 0].mean(), hits.any(axis=1).mean()
        print(f"{way}, {len(hits)} clips: top-1 {first:.1%}, top-5 {among_five:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--model", required=True)
    parser.add_argument("--vocabulary")
    main(**vars(parser.parse_args()))
