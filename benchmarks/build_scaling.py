"""Time and peak memory of a whole build, for some clips and for ten times as many.

python -m benchmarks.build_scaling FOLDER_OF_CLIPS [--clips 200]

Each build is a fresh process. A very small one shows what starting costs.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import run_measured
from hub_datasets.corpus import files_under
from hub_datasets.parts import PART_CLIPS


def measure(clips: list[Path], extra: list[str]) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all the build's processes together."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, clip in enumerate(clips):
            link = Path(scratch, "videos", f"word{number % 10}", f"{number}{clip.suffix}")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(clip.absolute())
        flags = ["--videos", f"{scratch}/videos", "--output_dir", f"{scratch}/out", *extra]
        return run_measured([sys.executable, "-m", "hub_datasets.folder", *flags])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the builder.")
    parser.add_argument("folder")
    parser.add_argument("--clips", type=int, default=200, help="in the smaller build")
    flags, extra = parser.parse_known_args()
    clips = files_under(flags.folder)[: 10 * flags.clips]
    if len(clips) < 10 * flags.clips:
        sys.exit(f"{flags.folder} has only {len(clips)} clips.")

    # The first has just enough clips to start a second worker.
    sizes = [clips[: PART_CLIPS + 1], clips[::10], clips]
    results = [measure(chosen, extra) for chosen in sizes]
    for chosen, (seconds, megabytes) in zip(sizes, results, strict=True):
        print(f"{len(chosen):6,} clips {seconds:6.1f} s {megabytes:6.0f} MB at the peak")
    (start, _), (small, small_peak), (large, large_peak) = results
    longer, larger = large / small, large_peak / small_peak
    print(f"Ten times the clips: {longer:.1f}× the time, {larger:.2f}× the memory.")
    for chosen, seconds in zip(sizes[1:], (small, large), strict=True):
        each = 1000 * (seconds - start) / (len(chosen) - len(sizes[0]))
        print(f"Past the start, {len(chosen):,} clips take {each:.1f} ms each.")


if __name__ == "__main__":
    main()
