"""The Live tab: a transcript that grows as one signs."""

import gradio as gr

from signscribe.ui.settings import Settings
from signscribe.ui.widgets import widget


def build(settings: Settings) -> None:
    gr.Markdown("Sign one word after another, and each is written down as you finish it.")
    widget("live")
