"""Cutting a 10-minute video at 150 captions: the builder beside one ffmpeg call a caption.

python -m benchmarks.cutting CLIP...

The clips are looped into the video. Both sides use every core and the same x264 settings, and
ffmpeg seeks before it decodes.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hub_datasets.corpus import Cut
from hub_datasets.cutting import ENCODING, cut_clips
from hub_datasets.parts import PART_CLIPS
from signscribe.video import probe

CAPTION_SECONDS, PAUSE_SECONDS = 3.6, 0.4


def ffmpeg(*flags: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, flags)], check=True)


def long_video(clips: list[Path], folder: Path, height: int, seconds: float) -> Path:
    """30 frames a second, with a key frame every 5 seconds."""
    inputs = [flag for clip in clips for flag in ("-i", clip)]
    size = f"{height * 16 // 18 * 2}:{height}"
    fitted = "".join(f"[{n}:v]scale={size},setsar=1,fps=30[v{n}];" for n in range(len(clips)))
    joined = "".join(f"[v{n}]" for n in range(len(clips))) + f"concat=n={len(clips)}"
    encoding = ("-c:v", "libx264", "-preset", "veryfast", "-g", 150, "-sc_threshold", 0)
    ffmpeg(*inputs, "-filter_complex", fitted + joined, "-t", 20, *encoding, folder / "loop.mp4")
    ffmpeg(
        "-stream_loop", -1, "-i", folder / "loop.mp4", "-t", seconds, "-c", "copy", folder / "v.mp4"
    )
    return folder / "v.mp4"


def with_builder(video: Path, cuts: dict[Path, Cut], side: int) -> None:
    """In the parts into which a build divides a video."""
    items = list(cuts.items())
    parts = [dict(items[n : n + PART_CLIPS]) for n in range(0, len(items), PART_CLIPS)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert not any(pool.map(lambda part: cut_clips(video, part, side), parts))


def with_ffmpeg(video: Path, cuts: dict[Path, Cut], side: int, calls_at_once: int) -> None:
    def call(path: Path, cut: Cut) -> None:
        scale = f"scale='min({side},iw)':-2:flags=area"
        threads = 0 if calls_at_once == 1 else 1
        settings = ("-preset", ENCODING["preset"], "-crf", ENCODING["crf"], "-threads", threads)
        span = ("-ss", cut.start, "-to", cut.end)
        ffmpeg(*span, "-i", video, "-an", "-vf", scale, "-c:v", "libx264", *settings, path)

    with ThreadPoolExecutor(calls_at_once) as pool:
        list(pool.map(call, cuts, cuts.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--captions", type=int, default=150)
    parser.add_argument("--height", type=int, default=360, help="of the long video")
    parser.add_argument("--max_side", type=int, default=1280, help="of the clips")
    parser.add_argument("--at_once", type=int, default=1, help="ffmpeg calls side by side")
    flags = parser.parse_args()

    step, side = CAPTION_SECONDS + PAUSE_SECONDS, flags.max_side
    sides: dict[str, Callable[[Path, dict[Path, Cut]], None]] = {
        "builder": lambda video, cuts: with_builder(video, cuts, side),
        "ffmpeg": lambda video, cuts: with_ffmpeg(video, cuts, side, flags.at_once),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder, seconds = Path(scratch), {}
        video = long_video(flags.clips, folder, flags.height, step * flags.captions)
        for name, cut_all in sides.items():
            cuts = {
                folder / f"{name}-{n}.mp4": Cut(n * step, n * step + CAPTION_SECONDS)
                for n in range(flags.captions)
            }
            started, before = time.perf_counter(), sum(os.times()[:4])
            cut_all(video, cuts)
            seconds[name], busy = time.perf_counter() - started, sum(os.times()[:4]) - before
            last, size = probe(list(cuts)[-1]), sum(path.stat().st_size for path in cuts)
            print(
                f"{name:8} {seconds[name]:6.1f} s, {busy:6.1f} core-seconds, {size / 1e6:.1f} MB; "
                f"the last clip is {last.width} × {last.height}, {last.duration:.2f} s"
            )
    print(f"The builder is {seconds['ffmpeg'] / seconds['builder']:.2f}× as fast.")


if __name__ == "__main__":
    main()
