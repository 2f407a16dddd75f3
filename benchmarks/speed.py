"""Every path's speed beside its peer's, with ratios and peak memory.

python -m benchmarks.speed CLIP...

The clips hold one sign each. Each path has a process of its own, in which both sides take turns.
"""

import argparse
import sys

from benchmarks.processes import run_measured

PATHS = {
    "Tracker": "tracker_speed",
    "Clip to word, default model": "recognition_speed",
    "Clip to word, VideoMAE-base": "videomae_speed",
    "Training input for VideoMAE": "video_input_speed",
    "Translating a sentence": "translation_speed",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+")
    clips = parser.parse_args().clips
    for title, module in PATHS.items():
        print(f"\n{title}", flush=True)
        _, megabytes = run_measured([sys.executable, "-m", f"benchmarks.{module}", *clips], None)
        print(f"Peak memory, both sides together: {megabytes:.0f} MB")
