"""What every processor is: settings that are saved with a checkpoint, and one call."""

import dataclasses
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from signscribe.clip import Clip
from signscribe.errors import ModelError
from signscribe.hub import read_json, resolve

PROCESSOR_FILE = "signscribe_processor.json"
FORMAT_VERSION = 1

Inputs = dict[str, np.ndarray]


@dataclasses.dataclass(frozen=True)
class Processor(ABC):
    """The only preprocessing code of its model, in training and in use alike."""

    @abstractmethod
    def __call__(self, clip: Clip) -> Inputs:
        """The model's arguments for one clip. Their shapes are the same for every clip."""

    def readings(self, clip: Clip) -> Inputs:
        """A batch of several ways to read one clip, whose answers are averaged."""
        return self.stack([self(clip)])

    @property
    @abstractmethod
    def needs_pictures(self) -> bool: ...

    @property
    @abstractmethod
    def needs_landmarks(self) -> bool: ...

    @staticmethod
    def stack(rows: Sequence[Inputs]) -> Inputs:
        return {name: np.stack([row[name] for row in rows]) for name in rows[0]}

    def save_pretrained(self, folder: str | os.PathLike[str]) -> None:
        header = {"format_version": FORMAT_VERSION, "processor_class": type(self).__name__}
        settings = json.dumps(header | dataclasses.asdict(self), indent=2)
        Path(folder).mkdir(parents=True, exist_ok=True)
        (Path(folder) / PROCESSOR_FILE).write_text(settings + "\n")

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str], **_: Any) -> Processor:
        """The processor that was saved with a checkpoint, of whichever class."""
        settings = read_json(resolve(name) / PROCESSOR_FILE)
        try:
            if settings.pop("format_version") > FORMAT_VERSION:
                raise ModelError(f"{name} was saved by a newer Signscribe: upgrade to load it")
            return _classes(Processor)[settings.pop("processor_class")](**settings)
        except (KeyError, TypeError) as error:
            raise ModelError(f"{name} has a damaged {PROCESSOR_FILE}: {error}") from error


def _classes(base: Any) -> dict[str, Any]:
    found = {base.__name__: base}
    for child in base.__subclasses__():
        found |= _classes(child)
    return found
