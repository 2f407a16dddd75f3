"""Seconds from a clip to a word: the default model, and VideoMAE-base in the stock pipeline.

python -m benchmarks.recognition_speed CLIP...
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import transformers

from benchmarks.processes import run_measured
from benchmarks.tracker_speed import SIZES
from benchmarks.video_fixtures import random_videomae_base, sized_copies
from benchmarks.videomae_speed import measure, run_pipeline
from signscribe import Recognizer

COLD_PIPELINE = """import sys, transformers
pipeline = transformers.pipeline("video-classification", sys.argv[1])
pipeline(transformers.video_utils.load_video(sys.argv[2], 16, backend="pyav")[0])"""


def cold(arguments: list[str], peaks: list[float], clip: Path) -> None:
    peaks.append(run_measured([sys.executable, *arguments, clip])[1])


def main(clips: list[Path], rounds: int) -> None:
    transformers.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as scratch:
        model = str(random_videomae_base(Path(scratch) / "model"))
        pipeline = transformers.pipeline("video-classification", model)
        warm = [Recognizer.from_pretrained(), partial(run_pipeline, pipeline)]
        for label, size in SIZES.items():
            copies = sized_copies(clips, size, Path(scratch))
            ours, theirs = measure(warm, copies, rounds)
            print(f"{label}, warm: {ours:.2f} s, pipeline {theirs:.2f} s, {theirs / ours:.1f}×")

        our_peaks: list[float] = []
        their_peaks: list[float] = []
        jobs = [
            partial(cold, ["-m", "signscribe", "recognize"], our_peaks),
            partial(cold, ["-c", COLD_PIPELINE, model], their_peaks),
        ]
        ours, theirs = measure(jobs, copies[:3], rounds)
        print(
            f"{label}, cold: {ours:.2f} s and {max(our_peaks):.0f} MB, "
            f"pipeline {theirs:.2f} s and {max(their_peaks):.0f} MB, {theirs / ours:.1f}×"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=1)
    main(**vars(parser.parse_args()))
