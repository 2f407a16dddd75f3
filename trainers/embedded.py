"""A dataset's rows as embeddings: the form in which the translator trains and is scored."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import datasets
import numpy as np
import pyarrow.compute as pc
from datasets import Features, List, Value

from hub_datasets.parquet import Row
from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import SignscribeError
from signscribe.recognizer import Recognizer
from signscribe.segmenter import Stretch
from signscribe.tracking import Networks
from signscribe.translator_settings import EmbeddingSource, fingerprint
from signscribe.translator_writer import Writer
from signscribe.windows import Windowing, Windows, find_signs
from trainers.clips import Clips
from trainers.sharing import share_rows

# Every row names its source, so that the record survives the Hub, filters and concatenation.
ADDED = Features(
    embeddings=List(List(Value("float16"))),
    text=Value("string"),
    signs=List(Value("string")),
    embedding_source=Value("string"),
)
DROPPED = ("video", "landmarks")
BATCH_ROWS = 32


def holds_words(split: datasets.Dataset) -> bool:
    return "gloss" in split.column_names


def usual_windows(split: datasets.Dataset) -> Windows:
    return "whole" if holds_words(split) else "signs"


def embedded_features(split: datasets.Dataset) -> Features:
    if not {"gloss", "text"} & set(split.column_names) or not {*DROPPED} & set(split.column_names):
        raise SignscribeError(
            "The dataset needs a video or landmarks column, and a gloss or text column"
        )
    return Features({k: v for k, v in split.features.items() if k not in DROPPED} | ADDED)


def source_for(name: str | None, encoder: Encoder, windowing: Windowing) -> EmbeddingSource:
    return EmbeddingSource(name, fingerprint(encoder.folder), windowing)


def source_of(split: datasets.Dataset) -> EmbeddingSource | None:
    """None for a dataset that has not been embedded."""
    if "embedding_source" not in split.column_names or not len(split):
        return None
    sources = [EmbeddingSource.from_dict(json.loads(s)) for s in split.unique("embedding_source")]
    for other in sources[1:]:
        sources[0].require_same(other, "a part of the dataset")
    return sources[0]


def embed_rows(
    split: datasets.Dataset, encoder: Encoder, source: EmbeddingSource, training: bool
) -> Iterator[Row]:
    """The rows that the encoder can read. One in which no sign is found has no embeddings.

    Only `training` rows may tell where their signs are: any other goes through the segmenter.
    """
    windowing, record = source.windowing, json.dumps(source.to_dict())
    told = training and "sign_times" in split.column_names
    searching = windowing.windows == "signs" and not told
    clips = Clips(split, encoder.processor, tracked=searching)
    judge = Recognizer(encoder, Networks()).best_guesses if searching else None
    others = clips.rows.remove_columns([name for name in DROPPED if name in split.column_names])

    def with_windows(clip: Clip, row: Row) -> tuple[Clip, list[Stretch]]:
        signs = [Stretch(*times) for times in row["sign_times"]] if told else []
        signs = find_signs(clip.tracked(), judge) if judge else signs
        return clip, windowing.over(clip.extent(), signs)

    for first in range(0, len(clips), BATCH_ROWS):
        rows = [others[number] for number in range(first, min(first + BATCH_ROWS, len(clips)))]
        windows = [with_windows(clips[number], row) for number, row in enumerate(rows, first)]
        for row, (embeddings, signs) in zip(rows, windowing.embed(encoder, windows), strict=True):
            yield row | {
                "embeddings": embeddings.astype(np.float16),
                "text": row.get("gloss") or row["text"],
                "signs": [sign.gloss for sign in signs],
                "embedding_source": record,
            }


def embeddings_in(cell: Any) -> np.ndarray:
    """An Arrow cell of the `embeddings` column as steps × width."""
    steps = cell.values
    return steps.flatten().to_numpy().reshape(len(steps), -1 if len(steps) else 0)


class Examples:
    """A split's embeddings and texts. One that is not embedded yet is embedded in memory."""

    def __init__(
        self,
        split: datasets.Dataset,
        source: EmbeddingSource,
        encoder: Callable[[], Encoder],
        training: bool = False,
    ) -> None:
        if recorded := source_of(split):
            source.require_same(recorded, "the dataset")
        elif "embeddings" not in split.column_names:
            features, plain = embedded_features(split), split
            rows = share_rows(
                lambda own: embed_rows(plain.select(list(own)), encoder(), source, training),
                len(plain),
            )
            columns = {name: [row[name] for row in rows] for name in features}
            split = datasets.Dataset.from_dict(columns, features)
        self.rows, self.are_words = split, holds_words(split)
        self.texts: list[str] = list(split["text"])
        self._table = split.select_columns("embeddings").with_format("arrow")
        sizes = (pc.list_value_length(batch[0]).to_pylist() for batch in self._table.iter(256))
        self.lengths = np.array([size for batch in sizes for size in batch], int)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, row: int) -> np.ndarray:
        return embeddings_in(self._table[int(row)][0][0]).astype(np.float32)

    def written_by(self, write: Writer, batch_size: int) -> list[str]:
        """Each row's text, from the processes together. Where no sign was found, nothing."""
        by_length = [row for row in np.argsort(self.lengths).tolist() if self.lengths[row]]

        def work(own: range) -> Iterator[str]:
            for first in range(0, len(own), batch_size):
                yield from write([self[by_length[n]] for n in own[first : first + batch_size]])

        texts = dict(zip(by_length, share_rows(work, len(by_length)), strict=True))
        return [texts.get(row, "") for row in range(len(self))]
