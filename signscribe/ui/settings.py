"""What a visitor chooses once for every tab: the model, the words, and their own signs."""

import re
from typing import NamedTuple

import gradio as gr

from signscribe.dictionary import Dictionary
from signscribe.errors import SignscribeError
from signscribe.recognizer import Recognizer
from signscribe.taught import TaughtSigns
from signscribe.ui.cameras import Cameras
from signscribe.ui.models import Models
from signscribe.vocabulary import built_in_lists, fold

ALL_WORDS, OWN_WORDS = "all", "own"
WORD_LISTS = {
    ALL_WORDS: "All words",
    "everyday": "Everyday family words",
    "wlasl100": "The first 100 words",
    OWN_WORDS: "My own list",
}
MAX_OWN_CHARACTERS = 50_000


class Choice(NamedTuple):
    recognizer: Recognizer
    vocabulary: list[str] | None


class Settings:
    """What every tab is built from. Making one puts its controls on the page."""

    def __init__(self, models: Models) -> None:
        self.models, self.cameras, self.dictionary = models, Cameras(), Dictionary.load()
        # The Models tab shows this one.
        self.model = gr.Radio(models.titles, value=models.titles[0], label="Model", render=False)
        with gr.Column(scale=1, min_width=240):
            word_list = gr.Dropdown(
                [(title, name) for name, title in WORD_LISTS.items()],
                value=ALL_WORDS,
                label="Words to choose from",
                filterable=False,
            )
            own_words = gr.Textbox(
                "",
                label="Your words",
                placeholder="milk, more, thank you",
                lines=2,
                elem_id="own-words",
            )
        signs = gr.Textbox("", label="Signs file", visible=False)
        self.inputs = [self.model, word_list, own_words, signs]
        word_list.change(None, word_list, js="(value) => signscribe.choose('word_list', value)")
        own_words.change(None, own_words, js="(value) => signscribe.choose('own_words', value)")

    def choose(self, model: object, word_list: object, own_words: object, signs: object) -> Choice:
        """Nothing that a visitor sends is taken for a path."""
        recognizer = self.models[model].with_signs(read_signs(signs))
        return Choice(recognizer, _vocabulary(recognizer, word_list, str(own_words or "")))


def read_signs(text: object) -> TaughtSigns:
    return TaughtSigns.from_json(str(text), "Your signs file") if text else TaughtSigns()


def _vocabulary(recognizer: Recognizer, word_list: object, own_words: str) -> list[str] | None:
    if not word_list or word_list == ALL_WORDS:
        return None
    if word_list == OWN_WORDS:
        if not own_words.strip():
            raise SignscribeError("Your list is empty: type some words, or choose All words")
        if len(own_words) > MAX_OWN_CHARACTERS:
            raise SignscribeError(f"Your list is over {MAX_OWN_CHARACTERS:,} characters long")
        return re.split(r"[,;\t\r\n]", own_words.lstrip("\ufeff"))
    words = built_in_lists().get(str(word_list))
    if words is None:
        raise SignscribeError("This app has no such list of words")
    return sorted(set(words).intersection(map(fold, recognizer.labels)))
