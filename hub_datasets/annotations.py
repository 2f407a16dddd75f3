"""Reading annotation files, with one clear line for each fault."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from signscribe.errors import SignscribeError
from signscribe.files import read_text
from signscribe.vocabulary import fold

DELIMITERS = "\t,;|"
HEADER_LINES = 20  # a title may stand above the header
TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d\d?)?)")


def read_json_list(path: str | Path) -> list[Any]:
    try:
        entries = json.loads(read_text(path), parse_constant=_refuse_constant)
    except ValueError as error:
        raise SignscribeError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(entries, list):
        raise SignscribeError(f"{path} must hold a JSON list")
    return entries


def read_table(
    path: str | Path, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number and filled cells. `columns` gives the names that each may have."""
    lines = io.StringIO(read_text(path)).readlines()
    for top, delimiter in itertools.product(range(min(len(lines), HEADER_LINES)), DELIMITERS):
        header = [fold(cell) for cell in next(_cells([lines[top][:4096]], delimiter), [])]
        places = {
            column: header.index(fold(name))
            for column, names in columns.items()
            for name in reversed(names)
            if fold(name) in header
        }
        if len(places) > 1 and all(column in places for column in required):
            break
    else:
        names = ", ".join(names[0] for names in columns.values())
        raise SignscribeError(f"{path} has no header row with column names such as {names}")

    reader, rows, line = _cells(lines[top + 1 :], delimiter), [], top + 2
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"it has more cells than the header: quote text with {delimiter!r}")
            if "".join(lines[line - 1 : top + 1 + reader.line_num]).count('"') % 2 and any(
                "\n" in cell for cell in cells
            ):
                raise csv.Error("a quotation mark is not closed")
            row = {name: " ".join(cells[at].split()) for name, at in places.items() if cells[at:]}
            if any(row.values()) and [fold(cell) for cell in cells] != header:
                rows.append((line, {name: cell for name, cell in row.items() if cell}))
            line = top + 2 + reader.line_num
    except csv.Error as error:
        raise SignscribeError(f"{path}, line {line}, cannot be read: {error}") from error
    if not rows:
        raise SignscribeError(f"{path} has no rows below its header")
    return rows


def seconds(text: str) -> float:
    """From 75.5, 75,5 or 1:15.5."""
    match = TIME.fullmatch(text)
    if not match:
        raise ValueError(f"{text!r} is not a time, such as 75.5 or 1:15.5")
    hours, minutes, rest = (float((part or "0").replace(",", ".")) for part in match.groups())
    return hours * 3600 + minutes * 60 + rest


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _cells(lines: Sequence[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Name the entry or line at which an absent or malformed value is met."""
    try:
        yield
    except KeyError as error:
        raise SignscribeError(f"{place} has no {error.args[0]}") from error
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise SignscribeError(f"{place} cannot be read: {error}") from error
