"""The Dictionary tab: a word as a moving figure, the signs like it, and a camera to try it."""

import gradio as gr

from signscribe.practice import assess
from signscribe.ui.settings import Settings
from signscribe.ui.widgets import Fields, landmarks_json, recognition_json, widget


def build(settings: Settings) -> None:
    dictionary = settings.dictionary

    def look_up(request: Fields) -> Fields:
        word = dictionary.spelling(str(request.get("word")))
        figure, signers = dictionary[word]
        alike = dictionary.look_alikes(word, settings.models.shipped.encoder)
        return {"word": word, "figure": landmarks_json(figure), "signers": signers, "alike": alike}

    def check(request: Fields) -> Fields:
        word, attempt = str(request.get("word")), settings.cameras.last_sign(request)
        return assess(word, dictionary[word].figure, attempt)._asdict() | recognition_json(attempt)

    gr.Markdown("Type a word, watch the figure, and then copy it.")
    widget("dictionary", look_up, check, words=dictionary.words)
