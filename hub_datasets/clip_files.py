"""A worker's job: a few examples → a folder with their checked clips and landmarks."""

import dataclasses
import hashlib
import json
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np

from hub_datasets.corpus import Cut, Example, Status
from hub_datasets.cutting import cut_clips
from hub_datasets.landmark_cache import cached_landmarks
from signscribe.errors import VideoError
from signscribe.files import replacing
from signscribe.landmarks import Landmarks
from signscribe.video import open_video, read_frames

OUTCOMES = "examples.json"

# A whole file that browsers play is stored byte for byte. Any other is encoded.
PLAYABLE = {".mp4": ("h264", "vp9", "av1"), ".webm": ("vp8", "vp9", "av1")}


@dataclasses.dataclass(frozen=True)
class ClipSettings:
    max_side: int
    landmarks: bool
    tracker: str | None


def write_part(folder: Path, examples: list[Example], settings: ClipSettings) -> None:
    """The folder appears once it is whole. A bad video changes its own examples' status only."""
    with replacing(folder) as draft:
        draft.mkdir()
        examples = [dataclasses.replace(example) for example in examples]
        cuts: dict[Path, dict[Path, Cut]] = defaultdict(dict)
        for number, example in enumerate(examples):
            source, example.path = example.path, None
            if source and example.status == Status.KEPT:
                if example.cut == Cut() and _is_playable(source):
                    example.path = draft / f"{number}{source.suffix.lower()}"
                    shutil.copyfile(source, example.path)
                    _check(example, source, settings)
                else:
                    example.path = draft / f"{number}.mp4"
                    cuts[source][example.path] = example.cut
        for source, wanted in cuts.items():
            failures = cut_clips(source, wanted, settings.max_side)
            for example in examples:
                if example.path in failures:
                    _reject(example, failures[example.path])
                elif example.path in wanted:
                    _check(example, source, settings)
        outcomes = [
            [
                e.name,
                e.split,
                e.source,
                e.columns,
                e.path and e.path.name,
                e.status,
                e.reason,
                e.digest,
            ]
            for e in examples
        ]
        (draft / OUTCOMES).write_text(json.dumps(outcomes))


def read_part(folder: Path) -> list[Example]:
    """The examples that `write_part` was given, now with the paths of their finished clips."""
    outcomes = json.loads((folder / OUTCOMES).read_text())
    return [
        Example(name, split, source, columns, file and folder / file, Cut(), Status(status), *rest)
        for name, split, source, columns, file, status, *rest in outcomes
    ]


def landmarks_beside(clip: Path) -> Landmarks:
    return Landmarks.from_dict(np.load(clip.with_suffix(".npz")))


def _is_playable(source: Path) -> bool:
    try:
        with open_video(source) as stream:
            codec = stream.codec_context.codec.canonical_name
            return codec in PLAYABLE.get(source.suffix.lower(), ())
    except VideoError:
        return False  # cutting it then gives the reason


def _check(example: Example, source: Path, settings: ClipSettings) -> None:
    """Give a written clip its digest and its landmarks."""
    assert example.path
    digest = hashlib.sha256()
    try:
        if example.cut == Cut():  # by its pictures, so that its container and tags do not count
            for frame in read_frames(source, max_fps=5, max_side=64):
                digest.update(frame.image.tobytes())
        else:  # the same pictures are always encoded to the same bytes
            digest.update(example.path.read_bytes())
        if settings.landmarks:
            found = cached_landmarks(example.path.read_bytes(), settings.tracker)
            np.savez(example.path.with_suffix(".npz"), times=found.times, points=found.points)
    except VideoError as error:
        _reject(example, str(error))
    else:
        example.digest = digest.hexdigest()[:32]


def _reject(example: Example, reason: str) -> None:
    example.path, example.status, example.reason = None, Status.UNREADABLE, reason
