"""Limiting the answers to some of a model's words."""

import difflib
import os
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from signscribe.errors import SignscribeError
from signscribe.files import read_text

WORD_LISTS = Path(__file__).parent / "word_lists"
UNKNOWN_WORDS_SHOWN = 8

# A built-in list's name, a file with one word a line, or the words themselves.
Vocabulary = str | os.PathLike[str] | Iterable[str]


def built_in_lists() -> dict[str, list[str]]:
    return {path.stem: read_text(path).splitlines() for path in sorted(WORD_LISTS.glob("*.txt"))}


def fold(word: str) -> str:
    """The form in which words are compared: case, spacing and kind of apostrophe do not count."""
    plain = unicodedata.normalize("NFKC", word).replace("’", "'").replace("_", " ")
    return " ".join(plain.casefold().split())


def select_words(
    labels: Sequence[str], vocabulary: Vocabulary | None, owner: str = "The model"
) -> list[int]:
    """The positions in `labels` of a vocabulary's words. None selects them all."""
    if vocabulary is None:
        return list(range(len(labels)))
    known = [fold(label) for label in labels]
    if not isinstance(vocabulary, str | os.PathLike):
        words = {fold(word) for word in vocabulary}
    elif not Path(vocabulary).is_file() and (built_in := built_in_lists().get(str(vocabulary))):
        words = set(built_in).intersection(known)
    else:
        words = {fold(line) for line in read_text(vocabulary).splitlines()}
    words.discard("")
    if unknown := sorted(words.difference(known)):
        raise SignscribeError(f"{owner} does not know {_with_suggestions(unknown, known)}")
    if not words:
        raise SignscribeError(f"{owner} knows no word of the vocabulary")
    return [index for index, label in enumerate(known) if label in words]


def _with_suggestions(unknown: list[str], known: list[str]) -> str:
    described = [
        f'"{word}" (nearest: {", ".join(difflib.get_close_matches(word, known, 3, 0))})'
        for word in unknown[:UNKNOWN_WORDS_SHOWN]
    ]
    others = len(unknown) - len(described)
    return ", ".join(described) + (f" and {others} more" if others else "")
