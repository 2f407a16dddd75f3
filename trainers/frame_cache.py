"""Each clip's pictures, decoded and cropped once and kept as JPEGs, and the choice among them."""

import hashlib
import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import safetensors.numpy
from pytorchvideo.data.clip_sampling import RandomClipSampler

from signscribe.clip import Clip
from signscribe.files import cache_dir, replacing
from signscribe.processors import LandmarkProcessor, PictureProcessor
from trainers.clips import Clips

CACHE_VERSION = 1  # raise it when a processor's pictures change
STORED_FRAMES = 46  # at least, so that random choice has something to choose from
JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95]
JPEG += [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


class Sample(NamedTuple):
    pictures: np.ndarray  # frames × size × size × 3, uint8
    points: np.ndarray | None  # the same frames as `LandmarkProcessor` gives them, if tracked


class FrameCache:
    """Files are named by their content and settings, so runs and processes share them."""

    def __init__(self, clips: Clips, processor: PictureProcessor) -> None:
        self._clips, self._processor = clips, processor
        gaps = processor.num_frames - 1
        # Every stride-th stored frame is one that the processor itself would take.
        self._stride = math.ceil((STORED_FRAMES - 1) / max(gaps, 1))
        self._count = gaps * self._stride + 1
        self._paths: dict[int, Path] = {}

    def even(self, row: int) -> Sample:
        return self._read(row, np.arange(0, self._count, self._stride))

    def random(self, row: int, min_share: float) -> Sample:
        """A random stretch is cut into equal parts, and each gives a random frame."""
        length = self._count * np.random.uniform(min_share, 1)
        start = float(RandomClipSampler(length)(0, self._count, {}).clip_start_sec)
        parts = self._processor.num_frames
        places = start + (np.arange(parts) + np.random.rand(parts)) * length / parts
        return self._read(row, places.astype(int).clip(max=self._count - 1))

    def _read(self, row: int, frames: np.ndarray) -> Sample:
        if row not in self._paths:
            self._paths[row] = self._stored(row)
        with safetensors.safe_open(self._paths[row], "numpy") as stored:
            jpegs = [stored.get_tensor(str(frame)) for frame in frames]
            tracked = "points" in stored.keys()  # noqa: SIM118 (it is no dict)
            points = stored.get_tensor("points")[frames] if tracked else None
        return Sample(
            np.array([cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB) for jpeg in jpegs]), points
        )

    def _stored(self, row: int) -> Path:
        clip = self._clips[row]
        assert isinstance(clip.video, bytes)
        digest = hashlib.sha256(clip.video)
        digest.update(self._settings().encode())
        if clip.landmarks:
            digest.update(clip.landmarks.times.tobytes() + clip.landmarks.points.tobytes())
        name = digest.hexdigest()
        path = cache_dir() / f"frames-{CACHE_VERSION}" / name[:2] / f"{name}.safetensors"
        if not path.is_file():
            with self._clips.naming(row), replacing(path) as draft:
                safetensors.numpy.save_file(self._encode(clip), draft)
        return path

    def _settings(self) -> str:
        made = self._processor
        return f"{self._count} {made.size} {made.crop_share} {made.view} {made.within_span}"

    def _encode(self, clip: Clip) -> dict[str, np.ndarray]:
        times = self._processor.times(clip, self._count)
        stored = {
            str(frame): cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), JPEG)[1]
            for frame, picture in enumerate(self._processor.pictures(clip, times))
        }
        if clip.landmarks:
            stored["points"] = LandmarkProcessor.sample(clip.landmarks, times)
        return stored
