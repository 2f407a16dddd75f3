"""Run an encoder over a dataset, and write its embeddings as a dataset for the translator."""

import dataclasses
import itertools
import math
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import datasets
import pyarrow.parquet as pq
from accelerate import Accelerator, InitProcessGroupKwargs
from tqdm.auto import tqdm

from hub_datasets.corpus import TRAIN
from hub_datasets.opening import open_dataset
from hub_datasets.parquet import Row, write_split
from hub_datasets.writer import DatasetWriter, OutputOptions, fingerprint
from model_cards.dataset import DatasetFacts, facts_of
from signscribe.encoder import Encoder
from signscribe.files import replacing
from signscribe.options import option, required, run
from signscribe.translator_settings import EmbeddingSource
from signscribe.windows import Windowing, Windows
from trainers.embedded import (
    embed_rows,
    embedded_features,
    embeddings_in,
    source_for,
    usual_windows,
)

PART_ROWS = 32  # what an interruption can cost each process
LONGEST_WAIT = timedelta(days=7)  # of one process for another
ROW = "source_row"


@dataclasses.dataclass(kw_only=True)
class EmbedOptions(OutputOptions):
    dataset: str = required("a folder or a Hub id, of words or of sentences")
    model: str | None = option(None, "the encoder, a folder or a Hub id; default: the shipped one")
    windows: Windows | None = option(None, "default: whole for words, and signs for sentences")
    pooled: bool = option(True, "one embedding a window, and not one for each of its steps")
    window_seconds: float = Windowing.window_seconds
    stride_seconds: float = Windowing.stride_seconds


def embed_parts(
    split: datasets.Dataset,
    parts: dict[int, Path],
    encoder: Encoder,
    source: EmbeddingSource,
    training: bool,
) -> None:
    """Fill these numbered parts. Each folder appears only once it is whole."""
    rows = [row for row in range(len(split)) if row // PART_ROWS in parts]
    features = embedded_features(split)
    numbered = split.add_column(ROW, list(range(len(split)))).select(rows)
    embedded = tqdm(
        embed_rows(numbered, encoder, source, training), desc="Embedding", total=len(rows)
    )
    for number, part in itertools.groupby(embedded, lambda row: row[ROW] // PART_ROWS):
        with replacing(parts[number]) as draft:
            write_split(draft, "part", part, features)


def read_parts(parts: dict[int, Path]) -> Iterator[Row]:
    for folder in parts.values():
        for file in sorted(folder.glob("*.parquet")):
            for batch in pq.ParquetFile(file).iter_batches(1):
                row = batch.drop_columns("embeddings").to_pylist()[0]
                yield row | {"embeddings": embeddings_in(batch["embeddings"][0])}


def main(options: EmbedOptions) -> None:
    accelerator = Accelerator(kwargs_handlers=[InitProcessGroupKwargs(None, timeout=LONGEST_WAIT)])
    with accelerator.main_process_first():
        writer, splits = DatasetWriter(options), open_dataset(options.dataset)
        encoder, first = Encoder.from_pretrained(options.model), next(iter(splits.values()))
        features, windows = embedded_features(first), options.windows or usual_windows(first)
        windowing = Windowing(
            windows, options.pooled, options.window_seconds, options.stride_seconds
        )
        source = source_for(options.model, encoder, windowing)
        inputs = [source.to_dict(), {name: split._fingerprint for name, split in splits.items()}]
        finished = writer.finished(inputs)
    if not finished:
        work = writer.work / fingerprint(inputs)
        parts = {
            name: {n: work / f"{name}-{n}" for n in range(math.ceil(len(split) / PART_ROWS))}
            for name, split in splits.items()
        }
        for name, split in splits.items():
            own = list(parts[name].items())[accelerator.process_index :: accelerator.num_processes]
            if missing := {number: folder for number, folder in own if not folder.is_dir()}:
                embed_parts(split, missing, encoder, source, name == TRAIN)
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            origin = facts_of(options.dataset)
            about = f"Each row holds the embeddings of the encoder {source.fingerprint}."
            facts = DatasetFacts(f"{origin.name}, embedded", origin.credits, about)
            sizes = writer.write(features, {n: read_parts(p) for n, p in parts.items()}, facts)
            for name, split in splits.items():
                print(
                    f"{name}: the encoder could read {sizes.get(name, 0):,} of {len(split):,} rows"
                )
    if accelerator.is_main_process:
        writer.push()
    accelerator.end_training()


if __name__ == "__main__":
    run(main, EmbedOptions)
