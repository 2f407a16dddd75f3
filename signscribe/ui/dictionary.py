"""The Dictionary tab: a word as a moving figure, the signs like it, and a camera to try it."""

import gradio as gr

from signscribe.ui.settings import Settings
from signscribe.ui.widgets import widget


def build(settings: Settings) -> None:
    gr.Markdown("Type a word, watch the figure, and then copy it.")
    widget("dictionary", words=settings.dictionary.words)
