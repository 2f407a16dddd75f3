"""Time and memory of a training step at full size. The model is then saved, loaded and asked.

python -m benchmarks.video_step {videomae,movinet} CLIP... [--keep FOLDER] [trainer options]

VideoMAE-base or MoViNet-A2 from random weights, on 16 frames of 224², two clips a step.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

from benchmarks.video_fixtures import as_dataset, random_videomae_base
from signscribe import Recognizer
from signscribe.options import parse_options
from trainers.loop import train
from trainers.movinet import MoViNetOptions, MoViNetRecipe
from trainers.videomae import VideoMAEOptions, VideoMAERecipe

KINDS = {"videomae": (VideoMAERecipe, VideoMAEOptions), "movinet": (MoViNetRecipe, MoViNetOptions)}
SETTINGS = (
    "--max_steps 4 --eval_steps 1000 --per_device_train_batch_size 2 --report_to none"
    " --gradient_accumulation_steps 1 --dataloader_num_workers 0"
)


def peak_gigabytes() -> float:
    if torch.cuda.is_available():
        return torch.cuda.max_memory_allocated() / 1e9
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def measure(kind: str, flags: list[str]) -> tuple[float, float]:
    """Median seconds a step after the first, and the process's peak memory while training."""
    recipe, options = KINDS[kind]
    marks = []

    class Timed(recipe):
        def before_step(self, epoch: float) -> None:
            marks.append((time.perf_counter(), peak_gigabytes()))
            super().before_step(epoch)

        def validate(self) -> dict[str, float]:
            marks.append((time.perf_counter(), peak_gigabytes()))
            return super().validate()

    train(Timed, parse_options(options, flags))
    times, peaks = np.transpose(marks)
    return float(np.median(np.diff(times)[1:])), peaks[-1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--keep", help="a folder for the trained model; default: it is deleted")
    arguments, extra = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        dataset, output = Path(scratch) / "words", arguments.keep or f"{scratch}/model"
        as_dataset(arguments.clips).to_parquet(dataset / "train.parquet")
        flags = [*SETTINGS.split(), "--dataset", str(dataset), "--output_dir", output]
        if arguments.kind == "videomae":
            flags += [
                "--model_name_or_path",
                os.fspath(random_videomae_base(Path(scratch) / "base")),
            ]
        seconds, memory = measure(arguments.kind, flags + extra)
        signs = Recognizer.from_pretrained(output)(arguments.clips[0]).signs
    print(
        f"{arguments.kind} {' '.join(extra)}: {seconds:.1f} s a step, {memory:.1f} GB at the peak"
    )
    print(f"Reloaded, it answers {signs[0].gloss if signs else 'that nobody signs'}")
