"""A dataset's rows as the clips that processors read."""

import copy
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Self

import datasets
import numpy as np
from tqdm.auto import tqdm

from hub_datasets.landmark_cache import cached_landmarks
from signscribe.clip import Clip
from signscribe.errors import VideoError
from signscribe.landmarks import Landmarks
from signscribe.processors import Processor

TRACKING_BATCH = 64  # videos in memory at a time
FEW_VIDEOS = 16  # are tracked as they are read, sooner than worker processes would start


class Clips(Sequence[Clip]):
    """The rows of a split that a processor can read. Missing landmarks are extracted once."""

    def __init__(
        self, split: datasets.Dataset, processor: Processor, tracked: bool = False
    ) -> None:
        """With `tracked`, clips have landmarks even if the processor needs none."""
        self._tracked = tracked or processor.needs_landmarks
        if "video" in split.column_names:
            split = split.cast_column("video", datasets.Video(decode=False))
        has_video, has_landmarks = _filled(split, "video"), _filled(split, "landmarks")
        usable = has_video if processor.needs_pictures else has_video | has_landmarks
        self.rows = split.select(np.nonzero(usable)[0])
        self._table = self.rows.with_format("arrow")
        if self._tracked:
            self._track(np.nonzero(~has_landmarks[usable])[0].tolist())

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        row = self._table[int(index)]
        video, landmarks = _video_in(row), _landmarks_in(row)
        if landmarks is None and self._tracked and video:
            landmarks = cached_landmarks(video)
        return Clip(video, landmarks)

    def __iter__(self) -> Iterator[Clip]:
        return (self[index] for index in range(len(self)))

    @property
    def has_video(self) -> np.ndarray:
        return _filled(self.rows, "video")

    def name(self, row: int) -> str:
        named = "video_id" in self.rows.column_names
        return str(self._table[int(row)]["video_id"][0].as_py() if named else row)

    @contextmanager
    def naming(self, row: int) -> Iterator[None]:
        """Say which row it was whose video could not be read."""
        try:
            yield
        except VideoError as error:
            raise VideoError(f"Clip {self.name(row)} of the dataset: {error}") from error

    def select(self, rows: np.ndarray) -> Self:
        chosen = copy.copy(self)
        chosen.rows, chosen._table = self.rows.select(rows), self._table.select(rows)
        return chosen

    def _track(self, rows: list[int]) -> None:
        if len(rows) <= FEW_VIDEOS:
            return
        with (
            ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool,
            tqdm(total=len(rows), desc="Tracking") as bar,
        ):
            for start in range(0, len(rows), TRACKING_BATCH):
                videos = [_video_in(self._table[i]) for i in rows[start : start + TRACKING_BATCH]]
                for _ in pool.map(cached_landmarks, videos):
                    bar.update()


def _filled(split: datasets.Dataset, column: str) -> np.ndarray:
    if column not in split.column_names:
        return np.zeros(len(split), bool)
    batches = split.select_columns(column).with_format("arrow").iter(256)
    return np.array([valid for batch in batches for valid in batch[0].is_valid().to_pylist()], bool)


def _video_in(row: Any) -> bytes | None:
    stored = row["video"][0].as_py() if "video" in row.column_names else None
    return stored and (stored["bytes"] or Path(stored["path"]).read_bytes())


def _landmarks_in(row: Any) -> Landmarks | None:
    if "landmarks" not in row.column_names or not row["landmarks"][0].is_valid:
        return None
    stored = row["landmarks"][0]
    return Landmarks.from_dict({name: stored[name].values.to_numpy() for name in stored})
