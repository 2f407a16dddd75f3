"""Seconds from a clip to a word with one VideoMAE checkpoint: Signscribe, and the stock pipeline.

python -m benchmarks.videomae_speed CLIP... [--model M]

It is timed as it is by default, and with no shortcut. Both are compared with plain fp32.
"""

import argparse
import importlib.util
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from transformers.video_utils import load_video

from benchmarks.merging_agreement import agreement
from benchmarks.tracker_speed import SIZES
from benchmarks.video_fixtures import random_videomae_base, sized_copies
from signscribe import Recognizer
from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.hub import resolve

TORCHCODEC = importlib.util.find_spec("torchcodec") is not None


def run_pipeline(pipeline: transformers.Pipeline, path: Path) -> object:
    """Without torchcodec the pipeline cannot open a file, so transformers' PyAV reader does."""
    if TORCHCODEC:
        return pipeline(str(path))
    return pipeline(load_video(str(path), pipeline.model.config.num_frames, backend="pyav")[0])


def measure(jobs: Sequence[Callable[[Any], object]], inputs: list[Any], rounds: int) -> np.ndarray:
    """Each job's median seconds an input, warm and interleaved."""
    seconds = []
    for given in [inputs[0], *inputs * rounds]:
        for job in jobs:
            started = time.perf_counter()
            job(given)
            seconds.append(time.perf_counter() - started)
    return np.median(np.reshape(seconds, (-1, len(jobs)))[1:], axis=0)


@torch.inference_mode()
def compared(encoder: Encoder, stock: torch.nn.Module, paths: list[Path]) -> str:
    inputs = [encoder.processor.stack([encoder.processor(Clip(path))]) for path in paths]
    ours = torch.cat([torch.from_numpy(encoder.network(row).logits) for row in inputs])
    exact = torch.cat([stock(torch.from_numpy(row["pixel_values"])).logits for row in inputs])
    return agreement(ours, exact)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--model", help="default: VideoMAE-base with random weights")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    transformers.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as scratch:
        name = arguments.model or random_videomae_base(Path(scratch) / "model")
        folder = str(resolve(name))
        recognizer = Recognizer.from_pretrained(folder)
        if recognizer.encoder.processor.needs_landmarks:
            raise SystemExit(f"{name} needs the tracker, so the pipeline cannot run it")
        pipeline = transformers.pipeline("video-classification", folder, dtype=torch.float32)

        os.environ["SIGNSCRIBE_EXACT"] = "1"
        ours = {"by default": recognizer, "exact": Recognizer.from_pretrained(folder)}

        def recognize(recognizer: Recognizer, path: Path) -> None:
            if not recognizer(path).signs:
                raise SystemExit("Nobody signs in one of the clips, so the model would not run")

        print(f"The pipeline decodes with {'torchcodec' if TORCHCODEC else 'PyAV'}")
        jobs = [partial(run_pipeline, pipeline), *(partial(recognize, r) for r in ours.values())]
        for label, size in SIZES.items():
            copies = sized_copies(arguments.clips, size, Path(scratch))
            theirs, *seconds = measure(jobs, copies, arguments.rounds)
            for way, taken in zip(ours, seconds, strict=True):
                print(
                    f"{label}, {way}: {taken:.2f} s, pipeline {theirs:.2f} s, {theirs / taken:.1f}×"
                )
        for way, each in ours.items():
            print(f"{way}: {compared(each.encoder, pipeline.model, arguments.clips)}")
