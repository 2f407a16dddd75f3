"""Landmarks of a video, extracted once and kept by the video's content."""

import functools
import hashlib

import numpy as np

from signscribe.files import cache_dir, replacing
from signscribe.landmarks import Landmarks
from signscribe.tracking import TRACKING_FPS, Networks, track
from signscribe.video import read_frames

TRACKER_VERSION = 2  # raise it when the tracker's output changes enough to retrain on


def cached_landmarks(video: bytes, tracker: str | None = None) -> Landmarks:
    """Runs on one core, so that callers can run a process on each."""
    digest = hashlib.sha256(video + (tracker or "").encode()).hexdigest()
    path = cache_dir() / f"landmarks-{TRACKER_VERSION}" / digest[:2] / f"{digest}.npz"
    if path.is_file():
        return Landmarks.from_dict(np.load(path))
    frames = read_frames(video, max_fps=TRACKING_FPS)
    landmarks = track(frames, _networks(tracker, threads=1))
    with replacing(path) as draft:
        np.savez(draft, times=landmarks.times, points=landmarks.points)
    return landmarks


_networks = functools.cache(Networks)
