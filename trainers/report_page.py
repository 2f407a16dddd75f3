"""Figures, tables and plots → one HTML page that loads nothing else. Any report can use it."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import jinja2
import matplotlib
from matplotlib.figure import Figure

TEMPLATES = Path(__file__).parent / "templates"
FOLDED_ROWS = 15  # a longer table shows this many until it is opened


class Share(NamedTuple):
    """A cell that shows a percentage and draws its interval."""

    value: float
    interval: Sequence[float]


class Headline(NamedTuple):
    name: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    note: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str | int | Share]] = ()
    plot: Figure | None = None
    words: int = field(default=1, kw_only=True)  # how many of the first columns hold words


@dataclass(frozen=True)
class Page:
    title: str
    summary: str
    headlines: Sequence[Headline]
    sections: Sequence[Section]

    def html(self) -> str:
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(TEMPLATES),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters |= {"percent": percent, "span": span, "address": _address}
        environment.tests["share"] = lambda cell: isinstance(cell, Share)
        return environment.get_template("report.html.jinja").render(page=self, fold=FOLDED_ROWS)


def percent(share: float) -> str:
    return f"{share:.1%}"


def span(interval: Sequence[float]) -> str:
    return f"{interval[0] * 100:.1f}–{interval[1] * 100:.1f}"


def _address(plot: Figure) -> str:
    """An image of its own, in which the browser runs nothing and sets the words in its fonts."""
    drawing = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        plot.savefig(drawing, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue()).decode()}"
