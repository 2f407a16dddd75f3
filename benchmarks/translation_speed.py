"""Seconds to translate a sentence: the shipped int8 export, and its checkpoint in eager fp32.

python -m benchmarks.translation_speed CLIP...

The clips hold one sign each, and are stitched into short and long sentences at 720p.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.footage import joined, write_video
from benchmarks.videomae_speed import measure
from signscribe import Translator
from signscribe.clip import Clip
from signscribe.tracking import TRACKING_FPS, track
from signscribe.translator_writer import DEFAULT_TRANSLATOR
from signscribe.video import read_frames
from signscribe.windows import find_signs

LENGTHS = (3, 8)  # signs
SENTENCES = 3  # of each length


def main(clips: list[Path], folder: Path) -> None:
    translators = [Translator.from_pretrained(model) for model in (None, DEFAULT_TRANSLATOR)]
    recognizer, windowing = translators[0].recognizer, translators[0].windowing
    random = np.random.default_rng(0)
    for length in LENGTHS:
        videos = [folder / f"{length}-{number}.mp4" for number in range(SENTENCES)]
        for video in videos:
            chosen = [clips[n % len(clips)] for n in random.permutation(max(length, len(clips)))]
            write_video(video, joined(chosen[:length]), (1280, 720))
        tracked = [
            Clip(None, track(read_frames(video, max_fps=TRACKING_FPS), recognizer.networks))
            for video in videos
        ]
        signed = [(clip, find_signs(clip.tracked(), recognizer.best_guesses)) for clip in tracked]
        embedded = [[row.embeddings] for row in windowing.embed(recognizer.encoder, signed)]
        for name, jobs, inputs, rounds in [
            ("embeddings", [each.write for each in translators], embedded, 5),
            ("landmarks", [each.translate for each in translators], tracked, 3),
            ("video", translators, videos, 1),
        ]:
            ours, eager = measure(jobs, inputs, rounds) * 1000
            print(
                f"{length} signs, {name} to text: {ours:.0f} ms, "
                f"eager fp32 {eager:.0f} ms, {eager / ours:.1f}×"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().clips, Path(scratch))
