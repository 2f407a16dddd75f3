"""Name the sign in each clip."""

from argparse import ArgumentParser, Namespace

from signscribe.commands import common
from signscribe.recognizer import Recognition, Recognizer, Sign
from signscribe.vocabulary import select_words


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("videos", nargs="+", metavar="VIDEO")
    common.add_model_arguments(parser)
    common.add_vocabulary_argument(parser)
    common.add_signs_argument(parser)
    parser.add_argument("--top-k", type=int, default=5, help="how many words to show")


def run(flags: Namespace) -> int:
    recognizer = Recognizer.from_pretrained(flags.model, tracker=flags.tracker, signs=flags.signs)
    words = [recognizer.labels[i] for i in select_words(recognizer.labels, flags.vocabulary)]

    def answer(video: str) -> common.Answer:
        result = recognizer(video, vocabulary=words, top_k=flags.top_k)
        signs = [{"gloss": sign.gloss, "score": round(sign.score, 4)} for sign in result.signs]
        return {"signs": signs, "confident": result.confident}, f"{video}: {_describe(result)}"

    return common.answer_each(flags.videos, answer, flags)


def _describe(result: Recognition) -> str:
    words = ", ".join(f"{_with_alike(sign)} {sign.score:.0%}" for sign in result.signs)
    return result.reason or (words if result.confident else f"not sure: {words}")


def _with_alike(sign: Sign) -> str:
    return f"{sign.gloss} (or {', '.join(sign.also)})" if sign.also else sign.gloss
