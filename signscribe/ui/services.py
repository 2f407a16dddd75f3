"""What the scripts of several tabs ask of the server. A tab itself loads only when opened."""

import gradio as gr

from signscribe.live import LiveSession
from signscribe.practice import assess
from signscribe.ui.settings import Choice, Settings
from signscribe.ui.widgets import Fields, landmarks_json, plainly, recognition_json

CHOICES = ("model", "word_list", "own_words", "signs")


def build(settings: Settings) -> None:
    cameras, dictionary, shipped = settings.cameras, settings.dictionary, settings.models.shipped

    def open_camera(request: Fields) -> Fields:
        purpose = request.get("purpose")
        if purpose in ("practice", "teach"):
            choice = Choice(shipped, None)
        else:
            choice = settings.choose(*map(request.get, CHOICES))
        return cameras.open(LiveSession(*choice, single=purpose != "transcript"))

    def look_up(request: Fields) -> Fields:
        word = dictionary.spelling(str(request.get("word")))
        figure, signers = dictionary[word]
        alike = dictionary.look_alikes(word, shipped.encoder)
        return {"word": word, "figure": landmarks_json(figure), "signers": signers, "alike": alike}

    def check(request: Fields) -> Fields:
        word, attempt = str(request.get("word")), cameras.last_sign(request)
        return assess(word, dictionary[word].figure, attempt)._asdict() | recognition_json(attempt)

    functions = [open_camera, cameras.see, cameras.close, look_up, check]
    gr.HTML(
        js_on_load="signscribe.connect(server);",
        server_functions=[plainly(function) for function in functions],
        html_template="",
        elem_classes="unseen",
    )
