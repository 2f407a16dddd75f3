"""A camera's frames → words as they are signed, and advice on getting into view."""

from typing import NamedTuple

import numpy as np

from signscribe.landmarks import FACE, SHOULDERS, WRISTS, Landmarks
from signscribe.recognizer import Recognizer
from signscribe.segmenter import MAX_SIGN, Recent, Stretch
from signscribe.span import MAX_PAUSE, MOTION_LAG, signing_span
from signscribe.transcription import Segment, Transcriber
from signscribe.video import Frame
from signscribe.vocabulary import Vocabulary

HELD_SECONDS = 0.9  # for which hands stay up and still before a single sign counts as ended
HINT_SECONDS = 0.7  # for which a problem must last before it is mentioned

DARK_LEVEL = 35  # of 255
MIN_SHOULDERS = 0.13  # of the picture's height
MIN_ROOM_BELOW = 0.45  # shoulder widths between the shoulders and the picture's lower edge

TOO_DARK = "It is too dark: turn on a light."
NOBODY = "Nobody is in view: face the camera, with your shoulders in the picture."
TOO_FAR = "Come closer: your hands are too small to read."
TOO_CLOSE = "Move back: your hands are out of view."
FACE_CUT = "Move back or tilt the camera up: your face is out of view."
OFF_CENTRE = "Move to the middle of the picture."


class Update(NamedTuple):
    points: np.ndarray  # this frame's, as the tracker gives them
    hint: str
    segments: list[Segment]


class WholeSigns:
    """Finds one sign at a time, and never cuts it: for practising and teaching."""

    def __init__(self) -> None:
        self.recent = Recent()
        self._since = -np.inf

    def __call__(self, time: float, points: np.ndarray) -> list[Stretch]:
        self.recent.add(time, points)
        pending = self.recent().between(self._since, time)
        span = signing_span(pending)
        if span is None:
            return []
        lowered = not pending.between(time - MAX_PAUSE + MOTION_LAG, time).hands_raised.any()
        ended = lowered or time - span[1] >= HELD_SECONDS or time - span[0] >= MAX_SIGN
        return self.finish() if ended else []

    def finish(self) -> list[Stretch]:
        recent = self.recent()
        span = signing_span(recent.between(self._since, np.inf))
        self._since = recent.times.max(initial=self._since)
        return [Stretch(*span)] if span else []


class LiveSession:
    """One visitor's camera. It keeps a few seconds, in memory only."""

    def __init__(
        self, recognizer: Recognizer, vocabulary: Vocabulary | None = None, *, single: bool = False
    ) -> None:
        """With `single`, a sign ends only when the hands go down or stay still."""
        self._transcriber = Transcriber(
            recognizer, vocabulary, finder=WholeSigns() if single else None
        )
        self._problem, self._problem_since = "", 0.0

    def __call__(self, frame: Frame) -> Update:
        segments = self._transcriber(frame)
        latest = self._transcriber.finder.recent(1)
        if (problem := framing_problem(latest, frame.image)) != self._problem:
            self._problem, self._problem_since = problem, frame.time
        lasting = frame.time - self._problem_since >= HINT_SECONDS
        return Update(latest.points[0], problem if lasting else "", segments)


def framing_problem(latest: Landmarks, image: np.ndarray) -> str:
    """What the person in this one frame should change, if anything."""
    if not latest.person_seen[0]:
        return TOO_DARK if image[::8, ::8].mean() < DARK_LEVEL else NOBODY
    points, right_edge = latest.points[0, :, :2], image.shape[1] / image.shape[0]
    width = float(np.linalg.norm(np.subtract(*points[SHOULDERS])))
    x, y = points[SHOULDERS].mean(axis=0)
    wrists = points[WRISTS]
    beyond_edge = (wrists[:, 0] < 0) | (wrists[:, 0] > right_edge) | (wrists[:, 1] < 0)
    problems = {
        TOO_FAR: width < MIN_SHOULDERS,
        TOO_CLOSE: (1 - y) / width < MIN_ROOM_BELOW or width > right_edge * 0.8,
        FACE_CUT: y < 0.6 * width or (points[FACE, 1] < 0).any(),
        OFF_CENTRE: min(x, right_edge - x) < 0.5 * width,
    }
    problems[TOO_CLOSE] |= (
        not problems[OFF_CENTRE] and (beyond_edge & (wrists[:, 1] < y + width / 2)).any()
    )
    return next((hint for hint, present in problems.items() if present), "")
