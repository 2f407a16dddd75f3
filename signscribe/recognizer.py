"""A clip of one sign → ranked words."""

import os
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from signscribe.span import signing_span
from signscribe.tracking import TRACKING_FPS, Networks, track
from signscribe.video import Source, read_frames
from signscribe.vocabulary import Vocabulary, select_words

MAX_CLIP_SECONDS = 300
REST_MARGIN = 0.6  # seconds kept around the signing, as training clips have
CONFIDENT_SCORE = 0.6

NOBODY_IN_VIEW = "Nobody is in view."
NO_SIGNING = "Nobody is signing: no raised hand was seen to move."


@dataclass(frozen=True)
class Sign:
    gloss: str
    score: float  # the chance that this is the word, among the vocabulary's


@dataclass(frozen=True)
class Recognition:
    signs: list[Sign]  # the likeliest first; empty when nobody signs
    confident: bool = False
    reason: str = ""  # why `signs` is empty
    landmarks: Landmarks | None = field(default=None, repr=False, compare=False)


class Recognizer:
    """Threads may share one: it keeps nothing from a call."""

    def __init__(self, encoder: Encoder, networks: Networks) -> None:
        self.encoder, self.networks = encoder, networks
        self.labels = encoder.labels

    @classmethod
    def from_pretrained(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        tracker: str | os.PathLike[str] | None = None,
    ) -> Self:
        """`model` and `tracker` are each a folder or a Hub id, or None for the default."""
        return cls(Encoder.from_pretrained(model), Networks(tracker))

    def __call__(
        self, video: Source, *, vocabulary: Vocabulary | None = None, top_k: int = 5
    ) -> Recognition:
        words = select_words(self.labels, vocabulary)
        frames = read_frames(video, max_fps=TRACKING_FPS, max_seconds=MAX_CLIP_SECONDS)
        return self.recognize(Clip(video, track(frames, self.networks)), words, top_k)

    def recognize(self, clip: Clip, words: list[int], top_k: int = 5) -> Recognition:
        """For a clip that is already tracked. `words` are positions in `labels`."""
        if top_k < 1:
            raise SignscribeError(f"top_k must be at least 1, not {top_k}")
        landmarks = clip.tracked()
        span = signing_span(landmarks)
        if span is None:
            reason = NO_SIGNING if landmarks.person_seen.any() else NOBODY_IN_VIEW
            return Recognition([], reason=reason, landmarks=landmarks)
        first, last = clip.extent()
        sign = clip.cut(max(first, span[0] - REST_MARGIN), min(last, span[1] + REST_MARGIN))
        logits = self.encoder([sign]).logits[0, words]
        scores = np.exp(logits - np.logaddexp.reduce(logits))
        ranked = np.argsort(-scores, kind="stable")[:top_k]
        signs = [Sign(self.labels[words[index]], float(scores[index])) for index in ranked]
        return Recognition(signs, signs[0].score >= CONFIDENT_SCORE, landmarks=landmarks)
