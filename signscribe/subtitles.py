"""Timed words → SRT and WebVTT."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from signscribe.transcription import Segment

FORMATS = ("srt", "vtt")
READING_SECONDS = 1.0  # for which a word stays after its sign, unless the next one starts

# SRT has no escapes, so what players take for markup becomes its full-width twin.
SRT_MARKUP = str.maketrans("<>{}\\", "＜＞｛｝＼")


class Cue(NamedTuple):
    start: float
    end: float
    text: str


def cues(segments: Sequence[Segment]) -> list[Cue]:
    """A cue a word, on one line."""
    limits = [segment.start for segment in segments[1:]] + [float("inf")]
    return [
        Cue(
            segment.start,
            min(segment.end + READING_SECONDS, limit),
            " ".join(segment.gloss.split()),
        )
        for segment, limit in zip(segments, limits, strict=False)
    ]


def subtitles(segments: Sequence[Segment], kind: str) -> str:
    """The text of a file of one of the FORMATS."""
    blocks = ["WEBVTT"] if kind == "vtt" else []
    for number, (start, end, text) in enumerate(cues(segments), 1):
        timing = f"{_clock(start)} --> {_clock(end)}"
        if kind == "vtt":
            blocks.append(f"{timing}\n{html.escape(text, quote=False)}")
        else:
            blocks.append(f"{number}\n{timing.replace('.', ',')}\n{text.translate(SRT_MARKUP)}")
    return "".join(f"{block}\n\n" for block in blocks)


def _clock(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"
