"""Find and name every sign in a long video, as timed words or subtitles."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from tqdm.auto import tqdm

from signscribe.commands import common
from signscribe.errors import SignscribeError
from signscribe.files import refuse_existing, replacing
from signscribe.recognizer import Recognizer
from signscribe.subtitles import FORMATS, subtitles
from signscribe.transcription import Transcript, transcribing
from signscribe.video import probe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO")
    common.add_model_arguments(parser)
    common.add_vocabulary_argument(parser)
    common.add_signs_argument(parser)
    parser.add_argument("--output", type=Path, metavar="OUT.srt|.vtt", help="write subtitles")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing output")


def run(flags: Namespace) -> int:
    output: Path | None = flags.output
    kind = _checked_format(output, flags.overwrite) if output else ""
    recognizer = Recognizer.from_pretrained(flags.model, tracker=flags.tracker, signs=flags.signs)

    def answer(video: str) -> common.Answer:
        transcript, seconds = Transcript(), round(probe(video).duration)
        with (
            replacing(output) if output else nullcontext() as draft,  # fails before the long work
            tqdm(total=seconds, desc="Transcribing", unit="s", disable=None, leave=False) as bar,
        ):
            for frame in transcribing(recognizer, video, flags.vocabulary, transcript):
                bar.update(int(frame.time) - bar.n)
            if draft:
                draft.write_text(subtitles(transcript, kind), encoding="utf-8")
        lines = [f"{s.start:8.2f} {s.end:8.2f}  {s.gloss} {s.score:.0%}" for s in transcript]
        text = "\n".join(lines) or f"{video}: nobody is signing"
        return {"segments": [segment.to_dict() for segment in transcript]}, text

    return common.answer_each([flags.video], answer, flags)


def _checked_format(output: Path, overwrite: bool) -> str:
    kind = output.suffix.lower().removeprefix(".")
    if kind not in FORMATS or output.is_dir():
        raise SignscribeError(f"{output} must be a file whose name ends in .srt or .vtt")
    if not overwrite:
        refuse_existing(output)
    return kind
