"""The Recognise tab: one clip in, five words and the tracked skeleton out."""

from pathlib import Path

import gradio as gr

from signscribe.span import signing_span
from signscribe.tracking import TRACKING_FPS
from signscribe.ui.preview import PREVIEW_SIDE, Preview
from signscribe.ui.settings import Choice, Settings
from signscribe.ui.uploads import Messages, upload_box
from signscribe.ui.widgets import landmarks_json, recognition_json, widget
from signscribe.video import read_frames

PREVIEW_MARGIN = 1.0  # seconds shown around the signing
MAX_PREVIEW_SECONDS = 12.0


def build(settings: Settings) -> None:
    gr.Markdown("Show one sign, and see the English word. Keep your head and hands in view.")
    with gr.Row():
        with gr.Column(min_width=300):
            upload_box("recognize", "A clip of one sign", settings, answer)
            widget("recognize_view")
        with gr.Column(min_width=300):
            widget("recognize")


def answer(video: Path, choice: Choice) -> Messages:
    """The words first, then the same again with a preview that any browser can play."""
    result = choice.recognizer(video, vocabulary=choice.vocabulary)
    words = recognition_json(result)
    yield words

    assert result.landmarks is not None
    first, last = signing_span(result.landmarks) or (0.0, MAX_PREVIEW_SECONDS)
    start = max(0.0, first - PREVIEW_MARGIN)
    end = min(last + PREVIEW_MARGIN, start + MAX_PREVIEW_SECONDS)
    preview = Preview()
    for frame in read_frames(
        video, start=start, end=end, max_fps=2 * TRACKING_FPS, max_side=PREVIEW_SIDE
    ):
        preview.add(frame)
    skeleton = landmarks_json(result.landmarks.between(start, end))
    yield words | {"preview": preview.finish(), "start": preview.start, "skeleton": skeleton}
