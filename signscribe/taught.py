"""Signs that a family teaches from a few recordings: their file, and how they are recognised.

The file holds landmarks and no embeddings, so it outlives a change of model.
"""

import base64
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from signscribe.clip import Clip
from signscribe.encoder import Encoder, Encoding
from signscribe.errors import SignscribeError
from signscribe.files import read_text, replacing
from signscribe.landmarks import POINT_COUNT, Landmarks
from signscribe.span import signing_span
from signscribe.vocabulary import fold

FORMAT, FORMAT_VERSION = "signscribe-signs", 1
MAX_SIGNS, MAX_EXAMPLES, MAX_NAME_LENGTH = 100, 3, 40
MAX_EXAMPLE_FRAMES = 64

# A taught sign competes with the built-in words as one more row of the cosine classifier. The
# mean of a few clips lies further from a new one than a trained row does, which this makes up for.
HEAD_START = 0.06  # chosen on validation clips
USUAL_LOGIT_SCALE = 16.0


@dataclass(frozen=True)
class TaughtSigns:
    examples: Mapping[str, Sequence[Landmarks]] = field(default_factory=dict)  # by the sign's name

    def with_example(self, name: str, recording: Landmarks) -> Self:
        """These signs and one more recording, such as a `Recognition`'s `landmarks`."""
        span = signing_span(recording)
        if span is None:
            raise SignscribeError("That recording shows no signing")
        sign = recording.between(*span).normalized()
        sign = sign[:: -(-len(sign) // MAX_EXAMPLE_FRAMES)]
        return self._adding(name, Landmarks(sign.times - sign.times[0], sign.points))

    def merged(self, other: TaughtSigns) -> Self:
        """Both sets. A sign in both keeps its newest recordings, taking `other`'s to be newer."""
        examples = dict(self.examples)
        for name, recordings in other.examples.items():
            name = self._known_as(name)
            distinct = {_packed(one): one for one in [*examples.get(name, []), *recordings]}
            examples[name] = list(distinct.values())[-MAX_EXAMPLES:]
        return type(self)(examples)

    def __post_init__(self) -> None:
        if len(self.examples) > MAX_SIGNS:
            raise SignscribeError(f"At most {MAX_SIGNS} signs can be taught")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls.from_json(read_text(path), str(path))

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        if Path(path).exists() and not overwrite:
            raise SignscribeError(f"{path} already exists: pass overwrite=True to replace it")
        with replacing(Path(path)) as draft:
            draft.write_text(json.dumps(self.to_dict(), indent=1) + "\n", encoding="utf-8")

    @classmethod
    def from_json(cls, text: str, source: str = "The signs file") -> Self:
        try:
            stored = json.loads(text.lstrip("\ufeff"))
            if not isinstance(stored, dict) or stored.get("format") != FORMAT:
                raise SignscribeError(f"{source} is not a Signscribe signs file")
            if stored["version"] > FORMAT_VERSION:
                raise SignscribeError(f"{source} was saved by a newer Signscribe: upgrade first")
            signs = cls()
            for sign in stored["signs"]:
                for example in sign["examples"]:
                    signs = signs._adding(sign["name"], _unpacked(example))
        except (
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
            OverflowError,
            RecursionError,
        ) as error:
            raise SignscribeError(f"{source} is damaged, or is not a signs file") from error
        return signs

    def to_dict(self) -> dict[str, Any]:
        signs = [
            {
                "name": name,
                "examples": [
                    {"times": one.times.round(3).tolist(), "points": _packed(one)}
                    for one in recordings
                ],
            }
            for name, recordings in self.examples.items()
        ]
        return {"format": FORMAT, "version": FORMAT_VERSION, "signs": signs}

    def _known_as(self, name: str) -> str:
        return next((known for known in self.examples if fold(known) == fold(name)), name)

    def _adding(self, name: str, example: Landmarks) -> Self:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise SignscribeError(f"A sign needs a name of 1 to {MAX_NAME_LENGTH} characters")
        if any(ord(letter) < 32 or 0xD800 <= ord(letter) < 0xE000 for letter in name):
            raise SignscribeError("A sign's name cannot hold control characters")
        name = self._known_as(name)
        recordings = [*self.examples.get(name, []), example]
        if len(recordings) > MAX_EXAMPLES:
            raise SignscribeError(f'"{name}" already has {MAX_EXAMPLES} recordings')
        return type(self)({**self.examples, name: recordings})


class Prototypes:
    """Taught signs as one landmark encoder sees them."""

    def __init__(self, signs: TaughtSigns, encoder: Encoder) -> None:
        self.names = list(signs.examples)
        self._scale = encoder.config.get("logit_scale", USUAL_LOGIT_SCALE)
        self._scale /= encoder.config.get("score_temperature", 1.0)
        each = (encoder([Clip(None, one) for one in group]) for group in signs.examples.values())
        self._directions = _unit(np.array([_meaning(group).mean(axis=0) for group in each]))

    def logits(self, encoding: Encoding) -> np.ndarray:
        """clips × taught signs, on the scale of the encoding's own logits."""
        return (_meaning(encoding) @ self._directions.T + HEAD_START) * self._scale


def _meaning(encoding: Encoding) -> np.ndarray:
    return _unit(encoding.embeddings.mean(axis=1))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def _packed(example: Landmarks) -> str:
    return base64.b64encode(example.points.astype("<f2").tobytes()).decode()


def _unpacked(stored: dict[str, Any]) -> Landmarks:
    times = np.array(stored["times"], np.float64)
    points = np.frombuffer(base64.b64decode(stored["points"], validate=True), "<f2")
    ordered = times.ndim == 1 and np.isfinite(times).all() and (np.diff(times) > 0).all()
    if not ordered or not 2 <= len(times) <= MAX_EXAMPLE_FRAMES or np.isinf(points).any():
        raise ValueError("a recording's times or points are out of range")
    return Landmarks(times, points.reshape(len(times), POINT_COUNT, 3).astype(np.float32))
