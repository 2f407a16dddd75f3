"""The flags and the output that the subcommands share."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any

from signscribe.errors import VideoError

# The fields of a video's JSON line, and the same for people.
Answer = tuple[dict[str, Any], str]


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a folder or Hub id; default: the model that ships")
    add_tracker_argument(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line a video")


def add_tracker_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--tracker", help="a folder or Hub id with MediaPipe's .tflite files")


def add_vocabulary_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--vocabulary",
        metavar="WORDS.txt",
        help="limit the answers to a file's words, one a line, or to a list: wlasl100, everyday",
    )


def add_signs_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--signs", metavar="SIGNS.json", help="also recognise these taught signs")


def answer_each(videos: Sequence[str], answer: Callable[[str], Answer], flags: Namespace) -> int:
    """Print each video's answer in order, going on after a failure. Returns the exit status."""
    status = 0
    for video in videos:
        try:
            fields, text = answer(video)
        except VideoError as error:
            fields, text, status = {"error": str(error)}, f"error: {error}", 1
        if flags.json:
            print(json.dumps({"file": video} | fields), flush=True)
        else:
            print(text, file=sys.stderr if "error" in fields else sys.stdout, flush=True)
    return status
