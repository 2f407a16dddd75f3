"""A translator's figures on one split."""

import itertools
from typing import Any

import datasets
import numpy as np
from accelerate import PartialState
from accelerate.utils import broadcast_object_list

from signscribe.errors import SignscribeError
from signscribe.hub import read_json, resolve
from signscribe.translator_settings import MODEL_TYPE, EmbeddingSource, read_config
from signscribe.translator_writer import DEFAULT_TRANSLATOR, load_writer
from trainers.embedded import Examples
from trainers.report_options import ReportOptions
from trainers.sentence_metrics import Overlap, Similarity, is_exact

BATCH = 32
GROUPS = ("origin", "transitions")  # columns of a stitched dataset
NEAR_COSINE = 0.7  # from which a wrong answer counts as a synonym or a paraphrase


def wants_sentences(options: ReportOptions, split: datasets.Dataset) -> bool:
    """Whether the model is a translator. Without a model, whether the rows are sentences."""
    if options.model is None:
        return "text" in split.column_names and "gloss" not in split.column_names
    return read_json(resolve(options.model) / "config.json").get("model_type") == MODEL_TYPE


def score_sentences(options: ReportOptions, split: datasets.Dataset) -> dict[str, Any]:
    if options.vocabulary or options.from_video or options.conditions or options.views > 1:
        raise SignscribeError(
            "--vocabulary, --from_video, --views and --conditions are not for a translator"
        )
    folder = resolve(options.model or DEFAULT_TRANSLATOR)
    source = EmbeddingSource.from_dict(read_config(folder).get("source"))
    examples = Examples(split, source, lambda: source.load_encoder(folder))
    if not len(examples):
        raise SignscribeError(f"The {options.split} split has no row that the encoder can read")
    write = load_writer(folder if options.model else None, options.decoding)
    texts = examples.written_by(write, BATCH)
    figures = _figures(examples, texts, options) if PartialState().is_main_process else None
    return broadcast_object_list([figures])[0] | {"left_out": len(split) - len(examples)}


def _figures(examples: Examples, texts: list[str], options: ReportOptions) -> dict[str, Any]:
    truths = examples.texts
    joined = [_joined(signs, examples.are_words) for signs in examples.rows["signs"]]

    def overlap(rows: list[int]) -> dict[str, Any]:
        ours, theirs, wanted = ([column[r] for r in rows] for column in (texts, joined, truths))
        baseline = Overlap.of(theirs, wanted)
        names = ("accuracy", "bleu", "shuffled_bleu")
        return Overlap.of(ours, wanted) | {f"joined_{name}": baseline[name] for name in names}

    metrics, cosines = overlap(list(range(len(texts)))), [None] * len(texts)
    if options.similarity_model != "none":
        similarity = Similarity.of(texts, truths, model=options.similarity_model)
        metrics["cosine"], cosines = similarity["cosine"], similarity["cosines"]
    groups = {}
    for column in (name for name in GROUPS if name in examples.rows.column_names):
        values = np.array(list(examples.rows[column]))
        groups[column] = {
            str(value): overlap(np.flatnonzero(values == value).tolist())
            for value in sorted(set(values))
        }
    predictions: list[dict[str, Any]] = [
        {"reference": truth, "text": text, "joined": signs, "cosine": cosine}
        for truth, text, signs, cosine in zip(truths, texts, joined, cosines, strict=True)
    ]
    near = [
        row
        for row in predictions
        if (row["cosine"] or 0) >= NEAR_COSINE and not is_exact(row["text"], row["reference"])
    ]
    return {
        "task": "words" if examples.are_words else "sentences",
        "decoding": options.decoding,
        "metrics": metrics,
        "groups": groups,
        "no_signs": int((examples.lengths == 0).sum()),
        "near_misses": sorted(near, key=lambda row: -row["cosine"]),
        "predictions": predictions,
    }


def _joined(signs: list[str], is_word: bool) -> str:
    """The encoder's own answer. A sentence gets its full stop, which BLEU would miss."""
    words = " ".join(word for word, _ in itertools.groupby(signs))
    return words if is_word or not words else f"{words}."
