"""The Translate tab: a video of signed words in, the sentence and the signs behind it out."""

import base64
import binascii
import threading
from pathlib import Path

import gradio as gr

from signscribe.errors import SignscribeError
from signscribe.translator import Translator
from signscribe.ui.settings import Choice, Settings
from signscribe.ui.uploads import Messages, upload_box
from signscribe.ui.widgets import Fields, widget
from signscribe.video import Source

INTRODUCTION = (
    "Sign a short sentence word by word, lowering your hands between signs if you can. "
    "**This puts deliberately signed words into English. It does not understand fluent ASL**, "
    "can write what nobody signed, and is no substitute for an interpreter."
)


class Desk:
    """Translates one video at a time, whichever way it came."""

    def __init__(self, settings: Settings) -> None:
        self._models, self._turn = settings.models, threading.Lock()
        self._translator = settings.models.translator

    def __call__(self, video: Source) -> Fields:
        with self._turn:
            if self._translator is None:  # not at the start, since its T5 is a download
                self._translator = Translator.from_pretrained(tracker=self._models.shipped.networks)
            translation = self._translator(video)
        sentences = [
            sentence._asdict() | {"signs": [vars(sign) for sign in sentence.signs]}
            for sentence in translation.sentences
        ]
        return {"text": translation.text, "sentences": sentences, "reason": translation.reason}


def build(settings: Settings) -> None:
    desk = Desk(settings)

    def answer(video: Path, _: Choice) -> Messages:
        yield desk(video)

    def translate_recording(request: Fields) -> Fields:
        """It comes in the request and not as an upload, so that no camera's frame reaches disk."""
        try:
            return desk(base64.b64decode(str(request.get("video")), validate=True))
        except binascii.Error as error:
            raise SignscribeError("The recording did not arrive whole: try again") from error

    gr.Markdown(INTRODUCTION)
    with gr.Row():
        with gr.Column(min_width=300):
            upload_box("translate", "A video of a few signs", settings, answer)
            widget("translate_camera", translate_recording)
        with gr.Column(min_width=300):
            widget("translate")
