"""Parts of the page that are plain HTML and JavaScript, and their ways to and from Python."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gradio as gr
import numpy as np

from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from signscribe.recognizer import Recognition

STATIC = Path(__file__).parent / "static"

Fields = dict[str, Any]


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def widget(name: str, *functions: Callable[[Fields], Fields], **props: Any) -> gr.HTML:
    """`static/NAME.html`, run by `NAME.js`, which may call the functions on `server`."""
    return gr.HTML(
        html_template=static(f"{name}.html"),
        js_on_load=static(f"{name}.js"),
        server_functions=[plainly(function) for function in functions],
        apply_default_css=False,
        elem_id=name,
        elem_classes="widget",
        **props,
    )


def mailbox(name: str) -> gr.HTML:
    """An unseen output whose values go to the page's listeners for `name`."""
    script = f"watch('value', () => props.value && signscribe.emit('{name}', props.value));"
    return gr.HTML(html_template="", js_on_load=script, elem_classes="unseen")


def plainly(function: Callable[[Fields], Fields]) -> Callable[[Fields], Fields]:
    """A server function whose errors reach the page as a line of text."""

    @functools.wraps(function)
    def call(request: Fields) -> Fields:
        try:
            return function(request if isinstance(request, dict) else {})
        except SignscribeError as error:
            return {"error": str(error)}

    return call


def points_json(points: np.ndarray) -> list[Any]:
    """JSON has no NaN, so what was not seen is null."""
    rounded = points.astype(float).round(3)
    return list(np.where(np.isnan(points), np.array(None), rounded).tolist())


def landmarks_json(landmarks: Landmarks) -> Fields:
    return {"times": landmarks.times.round(3).tolist(), "points": points_json(landmarks.points)}


def recognition_json(result: Recognition) -> Fields:
    signs = [
        {"gloss": sign.gloss, "score": round(sign.score, 4), "also": sign.also}
        for sign in result.signs
    ]
    return {"signs": signs, "confident": result.confident, "reason": result.reason}
