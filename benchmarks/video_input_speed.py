"""Seconds to load and augment a clip for VideoMAE: ours, and the reference recipe's pipeline.

python -m benchmarks.video_input_speed CLIP...

Both give 16 normalised frames of 224², with every augmentation, on one core as a loader's worker.
"""

import argparse
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from pytorchvideo.data.encoded_video import EncodedVideo
from torchvision.transforms import v2

from benchmarks.tracker_speed import SIZES
from benchmarks.video_fixtures import as_dataset, sized_copies
from signscribe.processors import PictureProcessor
from trainers.clips import Clips
from trainers.frame_cache import FrameCache
from trainers.picture_augmentation import Augmentation
from trainers.pictures import training_sample
from trainers.videomae import VideoMAEOptions

PROCESSOR, OPTIONS = PictureProcessor(), VideoMAEOptions(dataset="", output_dir="")


def on_some_frames(change: Callable, share: float) -> Callable:
    return lambda clip: torch.stack([change(f) if torch.rand(1) < share else f for f in clip])


REFERENCE = v2.Compose(
    [
        v2.UniformTemporalSubsample(PROCESSOR.num_frames),
        lambda clip: clip / 255,
        v2.Normalize(PROCESSOR.mean, PROCESSOR.std),
        v2.Resize((PROCESSOR.size, PROCESSOR.size)),
        v2.RandomHorizontalFlip(OPTIONS.horizontal_flip),
        v2.RandomRotation(OPTIONS.rotation),
        v2.ElasticTransform(OPTIONS.elastic_alpha),
        lambda clip: clip + torch.randn(1) * OPTIONS.distortion,
        on_some_frames(v2.functional.autocontrast, OPTIONS.autocontrast),
        on_some_frames(v2.functional.invert, OPTIONS.inversion),
    ]
)


def reference(path: Path) -> torch.Tensor:
    video = EncodedVideo.from_path(str(path), decode_audio=False)
    return REFERENCE(video.get_clip(0, video.duration)["video"].transpose(0, 1))


def ours(frames: FrameCache, row: int) -> torch.Tensor:
    augmentation, mirrored = Augmentation(OPTIONS), np.random.rand() < OPTIONS.horizontal_flip
    clip = augmentation(training_sample(frames, row, OPTIONS).pictures, mirrored)
    return augmentation.normalize(clip[None], PROCESSOR.normalization)[0]


def measure(paths: list[Path], size: tuple[int, int], rounds: int) -> dict[str, float]:
    """Median seconds a clip, interleaved. Each round starts with an empty cache."""
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        copies = sized_copies(paths, size, Path(folder))
        clips = Clips(as_dataset(copies), PROCESSOR)
        for number in range(rounds):
            os.environ["SIGNSCRIBE_CACHE"] = f"{folder}/cache-{number}"
            frames = FrameCache(clips, PROCESSOR)
            for row, copy in enumerate(copies):
                load = partial(ours, frames, row)
                jobs = {"reference": partial(reference, copy), "first": load, "later": load}
                for name, job in jobs.items():
                    started = time.perf_counter()
                    assert job().shape == (PROCESSOR.num_frames, 3, PROCESSOR.size, PROCESSOR.size)
                    seconds[name].append(time.perf_counter() - started)
    return {name: float(np.median(values)) for name, values in seconds.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for name, size in SIZES.items():
        theirs, first, later = measure(arguments.clips, size, arguments.rounds).values()
        print(
            f"{name}: reference {theirs * 1000:.0f} ms a clip; "
            f"first epoch {first * 1000:.0f} ms, {theirs / first:.1f}×; "
            f"later epochs {later * 1000:.1f} ms, {theirs / later:.1f}×"
        )
