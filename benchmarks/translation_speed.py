"""Seconds to translate a sentence: the shipped int8 export, and its checkpoint in eager fp32.

python -m benchmarks.translation_speed STITCHED_DATASET [--video SENTENCE.mp4]
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

import psutil

from hub_datasets.opening import open_dataset
from signscribe import Translator
from signscribe.clip import Clip
from signscribe.translator_writer import DEFAULT_TRANSLATOR
from signscribe.windows import find_signs
from trainers.clips import Clips


def compare(name: str, jobs: Sequence[Callable[[Any], object]], inputs: Sequence[Any]) -> None:
    """Both take turns at each input, after one call to warm up."""
    seconds: list[list[float]] = [[] for _ in jobs]
    same = 0
    for job in jobs:
        job(inputs[0])
    for given in inputs:
        answers = set()
        for job, times in zip(jobs, seconds, strict=True):
            began = time.perf_counter()
            answers.add(str(job(given)))
            times.append(time.perf_counter() - began)
        same += len(answers) == 1
    ours, eager = map(statistics.mean, seconds)
    print(
        f"{name}: {ours * 1e3:.0f} ms, eager fp32 {eager * 1e3:.0f} ms, {eager / ours:.2f}×; "
        f"the same text for {same} of {len(inputs)}"
    )


def load(model: object) -> Translator:
    before = psutil.Process().memory_info().rss
    translator = Translator.from_pretrained(model)
    grown = psutil.Process().memory_info().rss - before
    print(f"{'eager fp32' if model else 'int8'} loads into {grown / 1e6:.0f} MB")
    return translator


def main(dataset: str, count: int, video: str | None) -> None:
    translators = ours, _ = load(None), load(DEFAULT_TRANSLATOR)
    encoder = ours.recognizer.encoder
    rows = Clips(open_dataset(dataset)["test"].shuffle(0).take(count), encoder.processor)
    clips: list[Clip] = list(rows)
    signed = [(clip, find_signs(clip.tracked(), ours.recognizer.best_guesses)) for clip in clips]
    sentences = [row.embeddings for row in ours.windowing.embed(encoder, signed) if row.signs]
    sentences.sort(key=len)
    writers, half = [translator.write for translator in translators], len(sentences) // 2
    compare("embeddings to text, the shorter half", writers, [[s] for s in sentences[:half]])
    compare("embeddings to text, the longer half", writers, [[s] for s in sentences[half:]])
    compare("landmarks to text", [translator.translate for translator in translators], clips)
    if video:
        compare("video to text", translators, [video] * 3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", help="stitched sentences, whose test split is timed")
    parser.add_argument("--sentences", type=int, default=60)
    parser.add_argument("--video", help="also time this video, tracking included")
    flags = parser.parse_args()
    main(flags.dataset, flags.sentences, flags.video)
