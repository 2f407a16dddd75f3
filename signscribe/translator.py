"""A video of signing → English sentences."""

import itertools
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from signscribe.clip import Clip
from signscribe.hub import resolve
from signscribe.recognizer import NO_SIGNING, NOBODY_IN_VIEW, Recognizer, Sign
from signscribe.segmenter import Stretch
from signscribe.tracking import TRACKING_FPS, Networks, track
from signscribe.translator_settings import Decoding, EmbeddingSource, read_config
from signscribe.translator_writer import DEFAULT_TRANSLATOR, Writer, load_writer
from signscribe.video import Source, read_frames
from signscribe.windows import Windowing, find_signs

SENTENCE_PAUSE = 2.0  # seconds without a sign that end a sentence
BATCH = 8  # sentences


class Sentence(NamedTuple):
    start: float  # seconds
    end: float
    text: str
    signs: list[Sign]  # what the encoder alone takes each sign for


@dataclass(frozen=True)
class Translation:
    sentences: list[Sentence] = field(default_factory=list)
    reason: str = ""  # why there is no sentence

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences if sentence.text)

    def __str__(self) -> str:
        return self.reason or self.text


class Translator:
    """Threads may share one: it keeps nothing from a call."""

    def __init__(
        self, recognizer: Recognizer, windowing: Windowing, write: Writer, max_embeddings: int
    ) -> None:
        self.recognizer, self.windowing, self.write = recognizer, windowing, write
        self.max_embeddings = max_embeddings

    @classmethod
    def from_pretrained(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        tracker: str | os.PathLike[str] | Networks | None = None,
        decoding: Decoding = "greedy",
    ) -> Self:
        """`model` and `tracker` are each a folder or a Hub id, or None for the default."""
        folder = resolve(model or DEFAULT_TRANSLATOR)
        config = read_config(folder)
        source = EmbeddingSource.from_dict(config.get("source"))
        networks = tracker if isinstance(tracker, Networks) else Networks(tracker)
        recognizer = Recognizer(source.load_encoder(folder), networks)
        write = load_writer(folder if model else None, decoding)
        return cls(recognizer, source.windowing, write, config["max_embeddings"])

    def __call__(self, video: Source) -> Translation:
        frames = read_frames(video, max_fps=TRACKING_FPS)
        return self.translate(Clip(video, track(frames, self.recognizer.networks)))

    def translate(self, clip: Clip) -> Translation:
        """For a clip that is already tracked."""
        landmarks, encoder, windowing = clip.tracked(), self.recognizer.encoder, self.windowing
        signs = find_signs(landmarks, self.recognizer.best_guesses)
        if not signs:
            return Translation(reason=NO_SIGNING if landmarks.person_seen.any() else NOBODY_IN_VIEW)
        steps = 1 if windowing.pooled else encoder([clip.cut(*signs[0])]).embeddings.shape[1]

        def windows(part: Sequence[Stretch]) -> list[Stretch]:
            return windowing.over((part[0].start, part[-1].end), part)

        def fits(part: Sequence[Stretch]) -> bool:
            """A model that was trained on whole clips of one word reads one sign at a time."""
            return (
                windowing.windows != "whole" and len(windows(part)) * steps <= self.max_embeddings
            )

        parts, sentences = divide_at_pauses(signs, fits), []
        for first in range(0, len(parts), BATCH):
            batch = parts[first : first + BATCH]
            read = by_sign = windowing.embed(encoder, [(clip, windows(part)) for part in batch])
            if windowing.windows == "sliding":
                by_sign = windowing.embed(encoder, [(clip, part) for part in batch])
            texts = self.write([embedded.embeddings for embedded in read])
            sentences += [
                Sentence(part[0].start, part[-1].end, capitalized(text), embedded.signs)
                for part, text, embedded in zip(batch, texts, by_sign, strict=True)
            ]
        return Translation(sentences)


def divide_at_pauses(
    signs: list[Stretch], fits: Callable[[Sequence[Stretch]], bool]
) -> list[list[Stretch]]:
    """At each long pause, and then at the longest ones until every part fits. No sign is lost."""
    parts, waiting = [], [signs]
    while waiting:
        part = waiting.pop()
        pauses = [after.start - before.end for before, after in itertools.pairwise(part)]
        if not pauses or (max(pauses) < SENTENCE_PAUSE and fits(part)):
            parts.append(part)
        else:
            # Of equal pauses the middle one, so that even signing is halved.
            from_middle = abs(np.arange(1, len(part)) - len(part) / 2)
            cut = int(np.lexsort((-from_middle, np.round(pauses, 1)))[-1]) + 1
            waiting += [part[cut:], part[:cut]]
    return parts


def capitalized(text: str) -> str:
    """Models learn from captions in lower case."""
    return re.sub(r"(^|[.!?] )\w|\bi\b", lambda match: match[0].upper(), text.strip())
