"""The one contract of all encoders: clips in, embeddings and word logits out."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from signscribe.clip import Clip
from signscribe.errors import ModelError
from signscribe.exported import GRAPH_FILE, Graph
from signscribe.hub import read_json, resolve
from signscribe.processors.base import Inputs, Processor

DEFAULT_MODEL = Path(__file__).parent / "pretrained" / "landmarks"
BATCH_BYTES = 16 << 20  # of input at a time, so that large models fit in memory


class Encoding(NamedTuple):
    embeddings: np.ndarray  # clips × steps × width
    logits: np.ndarray  # clips × words


@dataclass(frozen=True)
class Encoder:
    """A checkpoint of any kind, ready to run. Threads may share it."""

    folder: Path
    config: dict[str, Any]
    processor: Processor
    network: Callable[[Inputs], Encoding]

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str] | None = None) -> Self:
        """`name` is a folder or a Hub id. Without one, the model that ships."""
        folder = resolve(name or DEFAULT_MODEL)
        config = read_json(folder / "config.json")
        if "id2label" not in config:
            raise ModelError(f"{name} is not a model that recognises signs")

        if (folder / GRAPH_FILE).is_file():
            graph = Graph(folder / GRAPH_FILE)
            return cls(
                folder, config, Processor.from_pretrained(folder), lambda x: Encoding(*graph(x))
            )

        from signscribe.models.loading import load_network  # imports PyTorch

        return cls(folder, config, *load_network(folder))

    @property
    def labels(self) -> list[str]:
        names = self.config["id2label"]
        try:
            return [names[str(index)] for index in range(len(names))]
        except (KeyError, TypeError) as error:
            raise ModelError(f"{self.folder} has a damaged id2label in config.json") from error

    def __call__(self, clips: Sequence[Clip]) -> Encoding:
        first = self.processor(clips[0])
        size = max(1, BATCH_BYTES // sum(array.nbytes for array in first.values()))
        parts = []
        for start in range(0, len(clips), size):
            rows = [
                self.processor(clips[index]) if index else first
                for index in range(start, min(start + size, len(clips)))
            ]
            parts.append(self._run(Processor.stack(rows)))
        return Encoding(*map(np.concatenate, zip(*parts, strict=True)))

    def closely(self, clip: Clip) -> Encoding:
        """One clip as the mean of its processor's `readings`: slower, and more often right."""
        each = self._run(self.processor.readings(clip))
        return Encoding(*(values.mean(axis=0, keepdims=True) for values in each))

    def _run(self, inputs: Inputs) -> Encoding:
        encoding = Encoding(*self.network(inputs))
        if encoding.logits.shape[1] != len(self.config["id2label"]):
            raise ModelError(f"{self.folder} is damaged: its words do not fit its weights")
        return encoding
