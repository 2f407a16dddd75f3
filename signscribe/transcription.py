"""Running video → timed words. A file and a camera both go through `Transcriber`."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from signscribe.clip import Clip
from signscribe.recognizer import Recognition, Recognizer
from signscribe.segmenter import MEMORY, Recent, Segmenter, Stretch
from signscribe.tracking import TRACKING_FPS, Tracker
from signscribe.video import Frame, Source, read_frames
from signscribe.vocabulary import Vocabulary, select_words


@dataclass(frozen=True)
class Segment:
    start: float  # seconds
    end: float
    recognition: Recognition

    @property
    def gloss(self) -> str:
        return self.recognition.signs[0].gloss

    @property
    def score(self) -> float:
        return self.recognition.signs[0].score

    def to_dict(self) -> dict[str, float | str]:
        times = {"start": round(self.start, 2), "end": round(self.end, 2)}
        return {**times, "gloss": self.gloss, "score": round(self.score, 4)}


class SignFinder(Protocol):
    recent: Recent

    def __call__(self, time: float, points: np.ndarray) -> list[Stretch]: ...
    def finish(self) -> list[Stretch]: ...


class Transcriber:
    """Takes one video's frames in order. A new segment replaces any that it overlaps."""

    def __init__(
        self,
        recognizer: Recognizer,
        vocabulary: Vocabulary | None = None,
        *,
        file: Source | None = None,
        finder: SignFinder | None = None,
    ) -> None:
        """With the frames' `file`, a model that reads pictures decodes them again from there."""
        self._recognizer, self._file = recognizer, file
        self._words = select_words(recognizer.labels, vocabulary)
        self._tracker = Tracker(recognizer.networks)
        self._pictures: deque[Frame] = deque()
        self.finder: SignFinder = finder or Segmenter(recognizer.best_guesses)

    def __call__(self, frame: Frame) -> list[Segment]:
        if self._file is None and self._recognizer.encoder.processor.needs_pictures:
            self._pictures.append(frame)
            while self._pictures[0].time < frame.time - MEMORY:
                self._pictures.popleft()
        return self.follow(frame.time, self._tracker(frame))

    def follow(self, time: float, points: np.ndarray) -> list[Segment]:
        """For a frame that is already tracked."""
        return self._read(self.finder(time, points))

    def finish(self) -> list[Segment]:
        return self._read(self.finder.finish())

    def _read(self, stretches: list[Stretch]) -> list[Segment]:
        segments = []
        for start, end in stretches:
            clip = Clip(self._file or list(self._pictures), self.finder.recent()).cut(start, end)
            recognition = self._recognizer.recognize(clip, self._words)
            if recognition.signs:
                segments.append(Segment(start, end, recognition))
        return segments


class Transcript(list[Segment]):
    def add(self, segments: Iterable[Segment]) -> None:
        for segment in segments:
            if self and segment.start < self[-1].end:
                self.pop()
            # Without its landmarks, so that an hour of video takes no more memory than a minute.
            lean = Recognition(segment.recognition.signs, segment.recognition.confident)
            self.append(Segment(segment.start, segment.end, lean))


def transcribing(
    recognizer: Recognizer, video: Source, vocabulary: Vocabulary | None, transcript: Transcript
) -> Iterator[Frame]:
    """Fills `transcript`, and yields each frame once it is read: for progress, and to cancel."""
    transcriber = Transcriber(recognizer, vocabulary, file=video)
    for frame in read_frames(video, max_fps=TRACKING_FPS):
        transcript.add(transcriber(frame))
        yield frame
    transcript.add(transcriber.finish())


def transcribe(
    recognizer: Recognizer, video: Source, *, vocabulary: Vocabulary | None = None
) -> list[Segment]:
    """Every sign in a video of any length, in order."""
    transcript = Transcript()
    deque(transcribing(recognizer, video, vocabulary, transcript), maxlen=0)
    return transcript
