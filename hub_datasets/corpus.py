"""What a builder reads from a corpus's annotations, before any video is opened."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from model_cards.credits import Credit
from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks

TRAIN, VALIDATION, TEST = SPLITS = ("train", "validation", "test")
SPLIT_NAMES = dict(zip(SPLITS, SPLITS, strict=True)) | {
    "training": TRAIN,
    "val": VALIDATION,
    "valid": VALIDATION,
    "dev": VALIDATION,
    "testing": TEST,
}
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".flv", ".swf", ".gif"),
    *(".wmv", ".mpg", ".mpeg", ".mts", ".ts", ".ogv", ".3gp"),
)


class Status(StrEnum):
    KEPT = "kept"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    LEFT_OUT = "left out"  # by an option, or by the cleaning of captions


@dataclass(frozen=True, slots=True)
class Cut:
    """The part of a video that makes a clip."""

    start: float = 0.0  # seconds
    end: float = math.inf
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom, as shares
    mirrored: bool = False


@dataclass(slots=True)
class Example:
    """One row to be. It stays in the list whatever becomes of it, so that it is counted."""

    name: str  # no other clip of the corpus has it
    split: str | None  # None leaves it to the builder, which keeps a `source` on one side
    source: str  # names the video that it comes from
    columns: dict[str, Any]
    path: Path | None = None
    cut: Cut = Cut()
    status: Status = Status.KEPT
    reason: str = ""  # why it is not kept
    digest: str = ""  # of its pictures


@dataclass
class Corpus:
    name: str
    credits: Sequence[Credit]
    examples: list[Example]
    labels: list[str] | None = None  # None for sentences
    extra_columns: dict[str, str] = field(default_factory=dict)  # each with its Arrow type
    table: Mapping[str, Landmarks] = field(default_factory=dict)  # for clips without video
    max_repeats: int = 0  # of one sentence; 0 sets no limit


def split_named(name: object) -> str:
    try:
        return SPLIT_NAMES[str(name).strip().lower()]
    except KeyError:
        raise ValueError(f"the split {name!r} is not train, validation or test") from None


def files_under(folder: str | Path, suffixes: Sequence[str] = VIDEO_SUFFIXES) -> list[Path]:
    """In order, without hidden files such as the `._name.mp4` that macOS adds."""
    if not Path(folder).is_dir():
        raise SignscribeError(f"{folder} is not a folder")
    found = []
    for entry in sorted(Path(folder).iterdir()):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            found += files_under(entry, suffixes)
        elif entry.suffix.lower() in suffixes:
            found.append(entry)
    return found


def videos_by_name(folder: str | Path | None) -> dict[str, Path]:
    """Annotations look videos up here, so that no name in them is ever taken for a path."""
    files = files_under(folder) if folder else []
    files.sort(key=lambda file: VIDEO_SUFFIXES.index(file.suffix.lower()), reverse=True)
    return {file.stem: file for file in files}
