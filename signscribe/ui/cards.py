"""The Models tab: choose a checkpoint, and read its card."""

import re

import gradio as gr

from signscribe.errors import SignscribeError
from signscribe.ui.settings import Settings

METADATA = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
IMAGE = re.compile(r"!\[[^\]]*\]\([^)]*\)")


def build(settings: Settings) -> None:
    def card(title: str) -> str:
        try:
            text = (settings.models[title].encoder.folder / "README.md").read_text("utf-8")
        except OSError, UnicodeDecodeError, SignscribeError:
            return "This model has no card."
        # A card comes from outside: it may neither load a picture nor bring its own HTML.
        return re.sub(r"<(?=[A-Za-z/!?])", "<\u200b", IMAGE.sub("", METADATA.sub("", text)))

    model = settings.model
    model.render()
    shown = gr.Markdown(card(settings.models.titles[0]), elem_id="card", latex_delimiters=[])
    model.change(card, model, shown, api_name="card")
    model.change(None, model, js="(value) => signscribe.choose('model', value)")
