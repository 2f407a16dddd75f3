"""Frames a second of the tracker and of MediaPipe Holistic 0.10.21, on the same frames.

python -m benchmarks.tracker_speed CLIP...

Both read every frame, already decoded. Holistic gets a virtual environment of its own.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import cv2
import numpy as np

from signscribe.files import cache_dir
from signscribe.tracking import Networks, track
from signscribe.video import Frame, read_frames

SIZES = {"256²": (256, 256), "720p": (1280, 720)}


def peer_python() -> Path:
    folder = cache_dir() / "holistic-venv"
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not folder.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "mediapipe==0.10.21"], check=True)
    return python


def framed(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Scale to `height`, and fill the sides with the picture's own edges."""
    scaled = cv2.resize(image, (min(width, image.shape[1] * height // image.shape[0]), height))
    spare = width - scaled.shape[1]
    return cv2.copyMakeBorder(scaled, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_REPLICATE)


def measure(paths: list[Path], size: tuple[int, int], rounds: int) -> tuple[float, float]:
    """Our frames a second and the peer's: medians over interleaved rounds."""
    python, networks = peer_python(), Networks()
    clips = [[Frame(t, framed(image, *size)) for t, image in read_frames(path)] for path in paths]
    track(clips[0], networks)
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder) / "frames.npz"
        np.savez(stored, *[np.stack([frame.image for frame in clip]) for clip in clips])
        for _ in range(rounds):
            started = time.perf_counter()
            for clip in clips:
                track(clip, networks)
            ours.append(time.perf_counter() - started)
            peer = [python, Path(__file__).with_name("holistic_peer.py"), stored]
            theirs.append(float(subprocess.run(peer, check=True, capture_output=True).stdout))
    frames = sum(map(len, clips))
    return frames / float(np.median(ours)), frames / float(np.median(theirs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for name, size in SIZES.items():
        ours, theirs = measure(arguments.clips, size, arguments.rounds)
        print(f"{name}: {ours:.0f} frames/s, Holistic {theirs:.0f} frames/s, {ours / theirs:.1f}×")
