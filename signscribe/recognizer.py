"""A clip of one sign → ranked words."""

import copy
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from signscribe.clip import Clip
from signscribe.encoder import Encoder, Encoding
from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from signscribe.span import faint_span, signing_span
from signscribe.taught import Prototypes, TaughtSigns
from signscribe.tracking import TRACKING_FPS, Networks, track
from signscribe.video import Source, read_frames
from signscribe.vocabulary import Vocabulary, fold, select_words

MAX_CLIP_SECONDS = 300
GLANCE_FPS = 4  # enough to tell when somebody signs
REST_MARGIN = 0.6  # seconds kept around the signing, as training clips have
CONFIDENT_SCORE = 0.8
PLAUSIBLE_SCORE = 0.02  # the least that a confident word has among all of the model's words

NOBODY_IN_VIEW = "Nobody is in view."
NO_SIGNING = "Nobody is signing: no raised hand was seen to move."


@dataclass(frozen=True)
class Sign:
    gloss: str
    score: float  # the chance that this is the word, among the vocabulary's
    also: tuple[str, ...] = ()  # other words that are signed alike


@dataclass(frozen=True)
class Recognition:
    signs: list[Sign]  # the likeliest first; empty when nobody signs
    confident: bool = False
    reason: str = ""  # why `signs` is empty
    tracked: Landmarks | Callable[[], Landmarks] | None = field(
        default=None, repr=False, compare=False
    )

    @cached_property
    def landmarks(self) -> Landmarks | None:
        """If the answer took only a glance at the video, it is read again for these."""
        return self.tracked() if callable(self.tracked) else self.tracked


class Recognizer:
    """Threads may share one: it keeps nothing from a call."""

    def __init__(self, encoder: Encoder, networks: Networks) -> None:
        self.encoder, self.networks = encoder, networks
        self.labels = encoder.labels
        priors = encoder.config.get("word_priors", {})
        self._log_priors = np.log([priors.get(label, 1.0) for label in self.labels])
        self._taught: Prototypes | None = None

    @classmethod
    def from_pretrained(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        tracker: str | os.PathLike[str] | None = None,
        signs: TaughtSigns | str | os.PathLike[str] | None = None,
    ) -> Self:
        """`model` and `tracker` are each a folder or a Hub id, or None for the default."""
        recognizer = cls(Encoder.from_pretrained(model), Networks(tracker))
        return recognizer if signs is None else recognizer.with_signs(signs)

    def with_signs(self, signs: TaughtSigns | str | os.PathLike[str]) -> Self:
        """A recogniser that also knows these taught signs, or those of this file."""
        taught = signs if isinstance(signs, TaughtSigns) else TaughtSigns.load(signs)
        # Before the copy, so that every copy shares one landmark encoder.
        prototypes = Prototypes(taught, self.landmark_encoder) if taught.examples else None
        twin = copy.copy(self)
        twin._taught = prototypes
        return twin

    @cached_property
    def landmark_encoder(self) -> Encoder:
        """For work that has no pictures. The shipped model stands in for one that needs them."""
        return Encoder.from_pretrained() if self.encoder.processor.needs_pictures else self.encoder

    def __call__(
        self, video: Source, *, vocabulary: Vocabulary | None = None, top_k: int = 5
    ) -> Recognition:
        words = select_words(self.labels, vocabulary)
        # A model that reads no landmarks needs only a glance, unless the sign is too quick for it.
        if not self.encoder.processor.needs_landmarks and not self._taught:
            glance = self._track(video, GLANCE_FPS)
            if signing_span(glance):
                glanced = self.recognize(Clip(video, glance), words, top_k)
                return replace(glanced, tracked=partial(self._track, video))
        return self.recognize(Clip(video, self._track(video)), words, top_k)

    def _track(self, video: Source, fps: float = TRACKING_FPS) -> Landmarks:
        return track(read_frames(video, max_fps=fps, max_seconds=MAX_CLIP_SECONDS), self.networks)

    def recognize(self, clip: Clip, words: list[int], top_k: int = 5) -> Recognition:
        """For a clip that is already tracked. `words` are positions in `labels`."""
        if top_k < 1:
            raise SignscribeError(f"top_k must be at least 1, not {top_k}")
        landmarks = clip.tracked()
        clear = signing_span(landmarks)
        span = clear or faint_span(landmarks)
        if span is None:
            reason = NO_SIGNING if landmarks.person_seen.any() else NOBODY_IN_VIEW
            return Recognition([], reason=reason, tracked=landmarks)
        first, last = clip.extent()
        sign = clip.cut(max(first, span[0] - REST_MARGIN), min(last, span[1] + REST_MARGIN))
        encoding = self.encoder.closely(sign)
        names = [self.labels[word] for word in words]
        # Whoever gives a vocabulary has already said which words to expect.
        priors = self._log_priors if len(words) == len(self.labels) else 0
        scores = _softmax((encoding.logits[0] + priors)[words])
        if self._taught:
            names, scores = self._with_taught(self._taught, sign, encoding, names, scores)
        ranked = np.argsort(-scores, kind="stable")[:top_k]
        alike = self.encoder.config.get("signed_alike", {})
        signs = [Sign(names[i], float(scores[i]), tuple(alike.get(names[i], ()))) for i in ranked]
        confident = clear is not None and self._is_confident(signs[0], encoding)
        return Recognition(signs, confident, tracked=landmarks)

    def _is_confident(self, sign: Sign, encoding: Encoding) -> bool:
        """A short vocabulary always has a winner, even when the sign was none of its words."""
        is_taught = self._taught and fold(sign.gloss) in map(fold, self._taught.names)
        if sign.score < CONFIDENT_SCORE or is_taught:
            return sign.score >= CONFIDENT_SCORE
        return bool(_softmax(encoding.logits[0])[self.labels.index(sign.gloss)] >= PLAUSIBLE_SCORE)

    def best_guesses(self, pieces: Sequence[Landmarks]) -> list[tuple[int, float]]:
        """The number and the score of each piece's likeliest sign, from its landmarks alone."""
        scores = self._all_scores(self.landmark_encoder([Clip(None, piece) for piece in pieces]))
        return [(int(row.argmax()), float(row.max())) for row in scores]

    def _all_scores(self, encoding: Encoding) -> np.ndarray:
        """Of the landmark encoder's words, and then of the taught signs."""
        taught = [self._taught.logits(encoding)] if self._taught else []
        return _softmax(np.concatenate([encoding.logits, *taught], axis=1))

    def _with_taught(
        self,
        taught: Prototypes,
        sign: Clip,
        encoding: Encoding,
        names: list[str],
        scores: np.ndarray,
    ) -> tuple[list[str], np.ndarray]:
        """Taught signs take their share first, and the vocabulary's words divide the rest."""
        if self.landmark_encoder is not self.encoder:
            encoding = self.landmark_encoder.closely(sign)
        shares = self._all_scores(encoding)[0, -len(taught.names) :]
        totals = dict(zip(names, scores * (1 - shares.sum()), strict=True))
        for name, share in zip(taught.names, shares, strict=True):
            name = fold(name) if fold(name) in totals else name  # a home sign for a known word
            totals[name] = totals.get(name, 0) + share
        return list(totals), np.array(list(totals.values()))


def _softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))
