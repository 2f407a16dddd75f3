"""Templates → cards. What users wrote stays text in them."""

import re
from pathlib import Path
from typing import Any

import jinja2
from huggingface_hub import CardData, RepoCard

TEMPLATES = Path(__file__).parent / "templates"
MARKUP = re.compile(r"[&<>\\`*\[\]|#!$~{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


class Markdown(str):
    """Our own markup, which a template leaves as it is."""


def as_text(value: Any) -> str:
    """On one line, and with nothing that Markdown or HTML would act on."""
    if isinstance(value, Markdown):
        return value
    return MARKUP.sub(lambda match: f"&#{ord(match[0])};", re.sub(r"\s+", " ", str(value)))


def render[Card: RepoCard](
    kind: type[Card], template: str, metadata: CardData, **values: Any
) -> Card:
    """Every value is escaped, unless the template passes it through `markdown`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        finalize=as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["markdown"] = Markdown
    body = environment.get_template(template).render(values)
    body = re.sub(r"\n{3,}", "\n\n", body).strip()
    return kind(f"---\n{metadata.to_yaml()}\n---\n\n{body}\n")
