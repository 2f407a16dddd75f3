"""The My signs tab. The browser keeps the signs file; the server only adds to it and checks it."""

import gradio as gr

from signscribe.taught import MAX_EXAMPLES, MAX_NAME_LENGTH, TaughtSigns
from signscribe.ui.settings import Settings, read_signs
from signscribe.ui.widgets import Fields, widget


def build(settings: Settings) -> None:
    def teach(request: Fields) -> Fields:
        recording = settings.cameras.last_sign(request).landmarks
        assert recording is not None
        known = read_signs(request.get("signs"))
        return {"signs": known.with_example(str(request.get("name", "")), recording).to_dict()}

    gr.Markdown(
        "Teach a name sign or a home sign. It is then recognised beside the other words, "
        "in this browser only."
    )
    widget("my_signs", teach, load_file, most=MAX_EXAMPLES, longest=MAX_NAME_LENGTH)


def load_file(request: Fields) -> Fields:
    loaded = TaughtSigns.from_json(str(request.get("text")), "That file")
    return {"signs": loaded.merged(read_signs(request.get("signs"))).to_dict()}
