"""Reading annotation files, with one clear line for each fault."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from signscribe.errors import SignscribeError
from signscribe.files import read_text


def read_json_list(path: str | Path) -> list[Any]:
    try:
        entries = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise SignscribeError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(entries, list):
        raise SignscribeError(f"{path} must hold a JSON list")
    return entries


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Name the entry or line at which an absent or malformed value is met."""
    try:
        yield
    except KeyError as error:
        raise SignscribeError(f"{place} has no {error.args[0]}") from error
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise SignscribeError(f"{place} cannot be read: {error}") from error
