"""The Live tab: a transcript that grows as one signs. Other tabs borrow its camera."""

import gradio as gr

from signscribe.live import LiveSession
from signscribe.ui.settings import Choice, Settings
from signscribe.ui.widgets import Fields, widget


def build(settings: Settings) -> None:
    def open_camera(request: Fields) -> Fields:
        purpose = request.get("purpose")
        if purpose == "practice":
            choice = Choice(settings.models.shipped, None)
        elif purpose == "teach":
            choice = Choice(settings.models[None], None)
        else:
            choice = settings.choose(
                *map(request.get, ("model", "word_list", "own_words", "signs"))
            )
        return settings.cameras.open(LiveSession(*choice, single=purpose != "transcript"))

    gr.Markdown("Sign one word after another, and each is written down as you finish it.")
    widget("live", open_camera, settings.cameras.see, settings.cameras.close)
