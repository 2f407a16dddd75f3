"""The Practice tab: a list's words one by one, each with a verdict."""

import gradio as gr

from signscribe.ui.settings import Settings
from signscribe.ui.widgets import widget
from signscribe.vocabulary import built_in_lists

LISTS = {"first_words": "First words", "family": "Family", "food": "Food", "colours": "Colours"}


def build(settings: Settings) -> None:
    words, shown = built_in_lists(), set(settings.dictionary.words)
    lists = {
        title: [word for word in words[name] if word in shown] for name, title in LISTS.items()
    }
    gr.Markdown("Pick a list and sign each word. Your progress stays in this browser.")
    widget("practice", lists=lists)
