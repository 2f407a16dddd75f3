"""Accuracy of `signscribe recognize` on videos in `<gloss>/` folders.

python -m benchmarks.accuracy FOLDER [--model M] [--vocabulary WORDS]

Further flags go to the command. A clip with no answer counts as wrong.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from signscribe.vocabulary import fold


def main(folder: Path, flags: list[str]) -> None:
    videos = sorted(folder.glob("*/*.mp4"))
    command = [sys.executable, "-m", "signscribe", "recognize", "--json", *flags, *videos]
    answers = map(json.loads, subprocess.check_output(command).splitlines())
    first = among_five = confident = confident_and_right = 0
    for video, answer in zip(videos, answers, strict=True):
        hits = [fold(sign["gloss"]) == fold(video.parent.name) for sign in answer["signs"]]
        first += any(hits[:1])
        among_five += any(hits[:5])
        confident += answer["confident"]
        confident_and_right += answer["confident"] and hits[0]
    count = len(videos)
    print(
        f"{count} clips: top-1 {first / count:.1%}, top-5 {among_five / count:.1%}; "
        f"confident on {confident}, and right on {confident_and_right} of those"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    arguments, flags = parser.parse_known_args()
    main(arguments.folder, flags)
