"""Speed and peak memory of `signscribe transcribe` on joined validation clips at 720p.

python -m benchmarks.transcribe DATASET [--minutes 1 10]

About half a minute of clips is repeated to each length. Times include the program's start.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.footage import examples, joined, write_video
from benchmarks.processes import run_measured


def measure(video: Path) -> tuple[float, float, int]:
    """Seconds, peak megabytes, and the number of signs."""
    command = [sys.executable, "-m", "signscribe", "transcribe", str(video), "--json"]
    with tempfile.TemporaryFile() as output:
        seconds, megabytes = run_measured(command, output)
        output.seek(0)
        return seconds, megabytes, len(json.load(output)["segments"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 10])
    parser.add_argument("--clips", type=int, default=12)
    flags = parser.parse_args()
    videos = [example.clip.video for example in examples(flags.dataset, "validation", flags.clips)]
    with tempfile.TemporaryDirectory() as folder:
        once, repeated = Path(folder) / "once.mp4", Path(folder) / "repeated.mp4"
        write_video(once, joined(videos), (1280, 720))
        for minutes in flags.minutes:
            loop = ["-stream_loop", "-1", "-i", once, "-t", str(minutes * 60), "-c", "copy"]
            subprocess.run(["ffmpeg", "-v", "error", "-y", *loop, repeated], check=True)
            seconds, peak, signs = measure(repeated)
            speed = minutes * 60 / seconds
            print(f"{minutes:g} min: {speed:.1f}× real time, {peak:.0f} MB, {signs} signs")


if __name__ == "__main__":
    main()
