"""Each word as a figure that is the average of several signers.

`trainers/dictionary.py` builds the file.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from signscribe import landmarks as parts
from signscribe.alignment import PALM, STEPS
from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from signscribe.vocabulary import fold, select_words

FIGURES = Path(__file__).parent / "pretrained" / "dictionary.safetensors"
SHAPES = 28  # principal components that describe a hand, so that the file is small


class Entry(NamedTuple):
    figure: Landmarks  # STEPS frames, in shoulder widths from the neck, with nothing unseen
    signers: int  # how many were averaged


@dataclass(frozen=True)
class Dictionary:
    words: list[str]
    missing: list[str]  # words that no two signers signed alike
    tables: dict[str, np.ndarray]

    @classmethod
    def load(cls, path: Path = FIGURES) -> Self:
        with safe_open(path, "numpy") as file:
            tables = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            words, missing = json.loads(file.metadata()["words"])
        return cls(words, missing, tables)

    def save(self, path: Path) -> None:
        save_file(self.tables, path, {"words": json.dumps([self.words, self.missing])})

    @classmethod
    def of(cls, entries: Mapping[str, Entry], missing: list[str]) -> Self:
        points = np.array([entry.figure.points for entry in entries.values()])
        hands = points[:, :, parts.HANDS].reshape(len(points), STEPS, 2, 21, 3)
        palms = hands[..., PALM, :2]
        shapes = (hands - np.pad(palms, [(0, 0)] * 3 + [(0, 1)])[..., None, :]).reshape(-1, 63)
        basis = np.linalg.eigh(shapes.T @ shapes)[1][:, -SHAPES:].T
        amounts = (shapes @ basis.T).reshape(*palms.shape[:3], SHAPES)
        motion = np.concatenate([palms, points[:, :, parts.ELBOWS, :2], amounts], axis=-1)
        units = abs(motion).max(axis=(0, 1, 2)) / 127 + 1e-9
        tables = {
            "motion": (motion / units).round().astype(np.int8),
            "units": units.astype(np.float32),
            "shapes": np.ascontiguousarray(basis, np.float32),
            "faces": points[:, 0, parts.FACE, :2].astype(np.float16),
            "seconds": np.array([e.figure.times[-1] for e in entries.values()], np.float16),
            "signers": np.array([entry.signers for entry in entries.values()], np.uint8),
        }
        return cls(list(entries), missing, tables)

    def spelling(self, word: str) -> str:
        """The dictionary's own form of a word, or an error that names the nearest ones."""
        if fold(word) in map(fold, self.missing):
            raise SignscribeError(
                f'"{fold(word)}" has no figure: no two signers in the data sign it alike'
            )
        return self.words[select_words(self.words, [word], "The dictionary")[0]]

    def __getitem__(self, word: str) -> Entry:
        row, tables = self.words.index(self.spelling(word)), self.tables
        palms, elbows, amounts = np.split(tables["motion"][row] * tables["units"], [2, 4], axis=-1)
        hands = (amounts @ tables["shapes"]).reshape(STEPS, 2, 21, 3)
        hands[..., :2] += palms[:, :, None]
        figure = figure_of(hands, elbows, tables["faces"][row], float(tables["seconds"][row]))
        return Entry(figure, int(tables["signers"][row]))

    def look_alikes(self, word: str, encoder: Encoder, count: int = 4) -> list[str]:
        """The other words that a landmark encoder comes nearest to taking this figure for."""
        logits, labels = encoder([Clip(None, self[word].figure)]).logits[0], encoder.labels
        others = set(self.words) - {self.spelling(word)}
        return [labels[index] for index in np.argsort(-logits) if labels[index] in others][:count]


def figure_of(hands: np.ndarray, elbows: np.ndarray, face: np.ndarray, seconds: float) -> Landmarks:
    points = np.zeros((STEPS, parts.POINT_COUNT, 3), np.float32)
    points[:, parts.HANDS] = hands.reshape(STEPS, -1, 3)
    points[:, parts.SHOULDERS, 0] = 0.5, -0.5
    points[:, parts.ELBOWS, :2] = elbows
    points[:, parts.WRISTS, :2] = hands[:, :, 0, :2]
    points[:, parts.FACE, :2] = face
    return Landmarks(np.linspace(0, seconds, STEPS), points)
