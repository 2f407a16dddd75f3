"""The Captions tab: a long video in, timed words and subtitles out."""

import time
from pathlib import Path

import gradio as gr

from signscribe.subtitles import FORMATS, subtitles
from signscribe.transcription import Transcript, transcribing
from signscribe.ui.preview import Preview, plays_in_browsers
from signscribe.ui.settings import Choice, Settings
from signscribe.ui.uploads import QUIETLY, Messages, discard, upload_box
from signscribe.ui.widgets import widget
from signscribe.video import probe

PROGRESS_SECONDS = 0.5  # between reports, each of which is also a chance to cancel
MAX_PREVIEW_SECONDS = 30 * 60


def build(settings: Settings) -> None:
    gr.Markdown("Turn a longer video into timed words, with subtitles to watch and download.")
    box, event = upload_box("transcribe", "A video with several signs", settings, answer)
    captions = widget("captions")
    captions.stop(discard, box, None, cancels=event, preprocess=False, **QUIETLY)


def answer(video: Path, choice: Choice) -> Messages:
    """The page plays the visitor's own file, or a preview if browsers cannot."""
    duration, transcript = probe(video).duration, Transcript()
    preview = None if plays_in_browsers(video) else Preview()
    reported = -float("inf")
    for frame in transcribing(choice.recognizer, video, choice.vocabulary, transcript):
        if preview and frame.time < MAX_PREVIEW_SECONDS:
            preview.add(frame)
        if time.monotonic() - reported >= PROGRESS_SECONDS:
            yield {"progress": min(1.0, frame.time / duration), "found": len(transcript)}
            reported = time.monotonic()
    yield {
        "segments": [s.to_dict() | {"confident": s.recognition.confident} for s in transcript],
        "subtitles": {kind: subtitles(transcript, kind) for kind in FORMATS},
        "preview": preview.finish() if preview else None,
    }
