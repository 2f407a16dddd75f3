"""Put deliberately signed words into English sentences. It does not understand fluent ASL."""

from argparse import ArgumentParser, Namespace

from signscribe.commands import common
from signscribe.translator import Translator
from signscribe.translator_settings import DECODINGS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("videos", nargs="+", metavar="VIDEO")
    common.add_model_arguments(parser)
    parser.add_argument("--decoding", choices=DECODINGS, default="greedy")


def run(flags: Namespace) -> int:
    translator = Translator.from_pretrained(
        flags.model, tracker=flags.tracker, decoding=flags.decoding
    )

    def answer(video: str) -> common.Answer:
        translation = translator(video)
        reason = {"reason": translation.reason} if translation.reason else {}
        return {"text": translation.text} | reason, f"{video}: {translation}"

    return common.answer_each(flags.videos, answer, flags)
