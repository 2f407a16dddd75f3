"""Rows → sharded Parquet that `datasets` and the Hub's viewer read."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from datasets import ClassLabel, Features, List, Value, Video

# A stream and the viewer fetch a whole row group to show one row.
GROUP_ROWS, GROUP_BYTES = 100, 16 << 20
SHARD_BYTES = 400 << 20

# Rows hold {"bytes": ..., "path": a file name}. Decoding would need torchcodec and FFmpeg.
VIDEO = Video(decode=False)
LANDMARKS = {"times": List(Value("float64")), "points": List(Value("float32"))}

Row = dict[str, Any]


def word_features(labels: Sequence[str], **extra: Any) -> Features:
    return Features(
        video=VIDEO,
        label=ClassLabel(names=list(labels)),
        gloss=Value("string"),
        video_id=Value("string"),
        signer_id=Value("int64"),
        **extra,
    )


def sentence_features(**extra: Any) -> Features:
    return Features(
        video=VIDEO,
        text=Value("string"),
        video_id=Value("string"),
        start=Value("float64"),
        end=Value("float64"),
        **extra,
    )


def write_split(folder: Path, split: str, rows: Iterable[Row], features: Features) -> int:
    """Write `<split>-00000-of-0000N.parquet` and so on. Returns the number of rows.

    A column that a row lacks is null. NumPy arrays of any shape may stand for lists.
    """
    schema, count = features.arrow_schema, 0
    folder.mkdir(parents=True, exist_ok=True)
    shards: list[Path] = []
    groups = _row_groups(rows)
    for first in groups:
        shards.append(folder / f"{split}-{len(shards):05d}")
        with pq.ParquetWriter(shards[-1], schema, write_page_index=True) as writer:
            for group in itertools.chain([first], groups):
                columns = [
                    pa.array([_nested(r.get(f.name)) for r in group], f.type) for f in schema
                ]
                writer.write_table(pa.table(columns, schema=schema))
                count += len(group)
                if shards[-1].stat().st_size >= SHARD_BYTES:
                    break
    for shard in shards:
        shard.rename(f"{shard}-of-{len(shards):05d}.parquet")
    return count


def _row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += _size(row)
        if len(group) == GROUP_ROWS or size >= GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(_size, value.values()))
    return len(value) if isinstance(value, bytes) else getattr(value, "nbytes", 0)


def _nested(value: Any) -> Any:
    """Arrow takes arrays of one dimension only."""
    return (
        [_nested(row) for row in value]
        if isinstance(value, np.ndarray) and value.ndim > 1
        else value
    )
