"""Clips that exist only as landmarks: an `.npz` table with one row a clip."""

import os

import numpy as np

from signscribe.errors import SignscribeError
from signscribe.landmarks import POINT_COUNT, Landmarks

TABLE_FPS = 25


def read_landmark_table(path: str | os.PathLike[str]) -> dict[str, Landmarks]:
    """Each `video_id`'s landmarks. A row's frames are evenly spaced over its `source_frames`."""
    try:
        table = np.load(path)
        flat = [np.pad(table[part], [(0, 0)] * 3 + [(0, 1)]) for part in ("body", "face")]
        points = np.concatenate([table["left_hand"], table["right_hand"], *flat], axis=2)
        if points.shape[2] != POINT_COUNT:
            raise ValueError(f"it has {points.shape[2]} points a frame, not {POINT_COUNT}")
        rows = zip(table["video_id"], table["source_frames"], points, strict=True)
    except (OSError, ValueError, KeyError, IndexError) as error:
        raise SignscribeError(f"{path} is not a table of landmarks: {error}") from error
    return {
        str(video_id): Landmarks(
            np.linspace(0, (frames - 1) / TABLE_FPS, len(row)), row.astype(np.float32)
        )
        for video_id, frames, row in rows
    }
