"""A clip of any length → N × width embeddings, through an encoder that reads one sign at a time."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from signscribe.recognizer import Sign
from signscribe.segmenter import Judge, Segmenter, Stretch

Windows = Literal["signs", "sliding", "whole"]


class Embedded(NamedTuple):
    embeddings: np.ndarray  # N × width
    signs: list[Sign]  # the encoder's likeliest word in each window


@dataclass(frozen=True)
class Windowing:
    """Which stretches of a clip the encoder reads, and what is kept of each."""

    windows: Windows = "signs"
    pooled: bool = True  # a window gives the mean of the encoder's steps, and not all of them
    window_seconds: float = 1.28  # these two are for sliding windows
    stride_seconds: float = 0.64

    def __post_init__(self) -> None:
        if self.windows not in get_args(Windows):
            raise SignscribeError(f"windows must be one of {', '.join(get_args(Windows))}")
        if not 0 < self.stride_seconds <= self.window_seconds:
            raise SignscribeError("stride_seconds must be above 0, and at most window_seconds")

    def over(self, extent: tuple[float, float], signs: Sequence[Stretch]) -> list[Stretch]:
        """The windows of the clip that has this extent and these signs."""
        if self.windows == "signs":
            return list(signs)
        first, last = extent
        spare = last - first - self.window_seconds
        if self.windows == "whole" or spare <= 0:
            return [Stretch(first, last)]
        # Spread evenly, so that the last one ends with the clip.
        starts = np.linspace(first, first + spare, math.ceil(spare / self.stride_seconds) + 1)
        return [Stretch(start, start + self.window_seconds) for start in starts.tolist()]

    def embed(
        self, encoder: Encoder, sentences: Sequence[tuple[Clip, Sequence[Stretch]]]
    ) -> list[Embedded]:
        """Each clip with its windows. All share the encoder's batches, which is much faster."""
        pieces = [clip.cut(*window) for clip, windows in sentences for window in windows]
        if not pieces:
            return [Embedded(np.zeros((0, 0), np.float32), []) for _ in sentences]
        steps, logits = encoder(pieces)
        steps = steps.mean(axis=1, keepdims=True) if self.pooled else steps
        labels, scores = encoder.labels, np.exp(logits.max(1) - np.logaddexp.reduce(logits, 1))
        signs = [Sign(labels[w], float(s)) for w, s in zip(logits.argmax(1), scores, strict=True)]
        ends = np.cumsum([0, *(len(windows) for _, windows in sentences)])
        return [
            Embedded(steps[first:end].reshape(-1, steps.shape[-1]), signs[first:end])
            for first, end in itertools.pairwise(ends)
        ]


def find_signs(landmarks: Landmarks, judge: Judge) -> list[Stretch]:
    """The segmenter's last word on a whole clip."""
    segmenter, signs = Segmenter(judge), list[Stretch]()
    frames = zip(landmarks.times.tolist(), landmarks.points, strict=True)
    for stretch in [
        *(found for frame in frames for found in segmenter(*frame)),
        *segmenter.finish(),
    ]:
        if signs and stretch.start < signs[-1].end:
            signs.pop()
        signs.append(stretch)
    return signs
