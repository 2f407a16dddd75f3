"""A WebVTT or SRT file → each thing that is said, once, and cleaned for training."""

import html
import re
import unicodedata
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pysubs2

from signscribe.errors import SignscribeError
from signscribe.files import read_text

MAX_CHARACTERS = 300
MIN_SECONDS, MAX_SECONDS = 0.2, 60.0

# pysubs2 reads WebVTT as it reads SRT. So it would take two times inside a line for a new cue,
# a note or a cue's name for text, and a cue's last line for the next one's number.
TAG = re.compile(r"</?[a-zA-Z][^<>\n]*>|<[\d:.]+>")
NOTE = re.compile(r"^[ \t]*\n(?:NOTE|STYLE|REGION)\b.*\n?(?:(?!.*-->).*\S.*\n?)*", re.MULTILINE)
CUE_START = re.compile(r"(?:^[ \t]*\n(?!.*-->).*\S.*\n)?^(.*\d *--> *\d)", re.MULTILINE)
CUE_NUMBER = "\n\n0\n"

BRACKETED = re.compile(r"\[[^]]*\]|\([^)]*\)")
PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Caption(NamedTuple):
    start: float  # seconds
    end: float
    text: str


def read_captions(path: str | Path) -> list[Caption]:
    """In order of time, without markup. Rolling captions give each line when it first shows."""
    text = TAG.sub("", read_text(path))
    if text.lstrip().startswith("WEBVTT"):
        kind, text = "vtt", CUE_START.sub(CUE_NUMBER + r"\1", NOTE.sub("\n", text))
    elif "-->" in text:
        kind = "srt"
    else:
        raise SignscribeError(f"{Path(path).name} is neither WebVTT nor SRT")
    events = pysubs2.SSAFile.from_string(text + CUE_NUMBER, kind)
    events.sort()
    cues = []
    for event in events:
        lines = (" ".join(html.unescape(line).split()) for line in event.plaintext.splitlines())
        cues.append(Caption(event.start / 1000, event.end / 1000, "\n".join(filter(None, lines))))
    return [cue._replace(text=cue.text.replace("\n", " ")) for cue in _unrolled(cues) if cue.text]


def clean(text: str) -> str:
    """Lower case, with words, numbers and punctuation only."""
    plain = unicodedata.normalize("NFKC", text).translate(PLAIN_QUOTES).lower()
    return " ".join("".join(map(_cleaned, plain)).split())


def fault_of(caption: Caption) -> str:
    """Why a cleaned caption is no use for training, or nothing."""
    if not any(character.isalnum() for character in BRACKETED.sub("", caption.text)):
        return "its caption has no words outside brackets"
    if len(caption.text) > MAX_CHARACTERS:
        return f"its caption has over {MAX_CHARACTERS} characters"
    if not MIN_SECONDS <= round(caption.end - caption.start, 3) <= MAX_SECONDS:
        return f"its caption does not last {MIN_SECONDS:g} to {MAX_SECONDS:g} seconds"
    return ""


def _cleaned(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LMNP" or category == "Sc":
        return "" if "VARIATION SELECTOR" in unicodedata.name(character, "") else character
    return "" if category == "Cf" else " "


def _unrolled(cues: list[Caption]) -> list[Caption]:
    """In an ordinary file, a caption that is said twice in a row stays twice."""
    fresh, rolling = cues[:1], False
    for previous, cue in pairwise(cues):
        shown, lines = previous.text.splitlines(), cue.text.splitlines()
        touching = cue.start - previous.end < MIN_SECONDS
        repeats = [n for n in range(1, len(lines) + 1) if touching and lines[:n] == shown[-n:]]
        repeated = max(repeats, key=lambda n: (n < len(lines), n), default=0)
        held = cue.end - cue.start < MIN_SECONDS
        rolling = rolling or (repeated > 0 and (repeated < len(lines) or held))
        fresh.append(cue._replace(text="\n".join(lines[repeated:])))
    return fresh if rolling else cues
