"""How many signs are found in single clips that are joined into one video.

python -m benchmarks.segmentation DATASET [--clips 100] [--split validation] [--model M]

A sign is found by a segment that covers half of it and lies two thirds within its clip. Any other
segment is extra. The dataset's words are the vocabulary.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.footage import FPS, Example, examples, pictures, write_video
from signscribe.recognizer import Recognizer
from signscribe.transcription import Segment, Transcriber, Transcript, transcribe
from signscribe.vocabulary import select_words

CUTS = {
    "whole clips": lambda example: example.clip.extent(),
    "rests cut out": lambda example: example.span,
    "lifting and lowering cut out too": lambda example: example.core,
}


def through_video(
    recognizer: Recognizer, chosen: Sequence[Example], cut: str, words: list[str]
) -> tuple[list[Segment], np.ndarray]:
    """The segments, and the times at which the clips meet."""
    parts = [pictures(example.clip.video, *CUTS[cut](example)) for example in chosen]
    with tempfile.TemporaryDirectory() as folder:
        video = Path(folder) / "joined.mp4"
        write_video(video, (image for part in parts for image in part), (256, 256))
        segments = transcribe(recognizer, video, vocabulary=words)
    return segments, np.cumsum([0] + [len(part) / FPS for part in parts])


def through_landmarks(
    recognizer: Recognizer, chosen: Sequence[Example], cut: str, words: list[str]
) -> tuple[list[Segment], np.ndarray]:
    """The same without tracking again, which is quick enough for tuning."""
    transcriber, transcript, joins = Transcriber(recognizer, words), Transcript(), [0.0]
    for example in chosen:
        start, end = CUTS[cut](example)
        part = example.clip.tracked().normalized().between(start, end)
        for time, points in zip(part.times, part.points, strict=True):
            transcript.add(transcriber.follow(joins[-1] + time - start, points))
        joins.append(joins[-1] + end - start + 1 / FPS)
    transcript.add(transcriber.finish())
    return transcript, np.array(joins)


def score(
    chosen: Sequence[Example], cut: str, segments: Sequence[Segment], joins: np.ndarray
) -> dict[str, float]:
    found: dict[int, Segment] = {}
    for segment in segments:
        inside = np.minimum(joins[1:], segment.end) - np.maximum(joins[:-1], segment.start)
        row = int(inside.argmax())
        start, end = np.array(chosen[row].core) + joins[row] - CUTS[cut](chosen[row])[0]
        covered = min(end, segment.end) - max(start, segment.start)
        if covered >= (end - start) / 2 and inside[row] >= (segment.end - segment.start) * 2 / 3:
            found.setdefault(row, segment)
    right = sum(segment.gloss == chosen[row].gloss for row, segment in found.items())
    counts = {"found": len(found), "extra": len(segments) - len(found), "top-1": right}
    return {name: count / len(chosen) for name, count in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--clips", type=int, default=100)
    parser.add_argument("--split", default="validation")
    parser.add_argument("--model")
    parser.add_argument("--landmarks", action="store_true", help="join stored landmarks, not video")
    flags = parser.parse_args()
    recognizer = Recognizer.from_pretrained(flags.model)
    everything = [e for e in examples(flags.dataset, flags.split) if e.gloss in recognizer.labels]
    chosen, words = everything[: flags.clips], sorted({example.gloss for example in everything})
    rows = select_words(recognizer.labels, words)
    alone = [recognizer.recognize(e.clip, rows).signs[0].gloss == e.gloss for e in chosen]
    print(f"{len(chosen)} clips, {len(words)} words; top-1 of the clips alone {np.mean(alone):.1%}")
    run = through_landmarks if flags.landmarks else through_video
    for cut in CUTS:
        figures = score(chosen, cut, *run(recognizer, chosen, cut, words))
        print(f"{cut}: " + ", ".join(f"{name} {share:.1%}" for name, share in figures.items()))


if __name__ == "__main__":
    main()
