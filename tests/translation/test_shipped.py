"""The translator that ships. Its first use downloads t5-small and exports it as int8."""

import pytest

from signscribe import Translator
from signscribe.clip import Clip
from signscribe.models.translator import TranslatorConfig
from signscribe.translator_writer import DEFAULT_TRANSLATOR
from tests.app.figures import signing

SIGNED = {
    "I want more milk.": ["i", "want", "more", "milk"],
    "Where is the dog?": ["dog", "where"],
    "The baby is hungry.": ["baby", "hungry"],
}


def test_it_is_small():
    assert 1e6 < sum(file.stat().st_size for file in DEFAULT_TRANSLATOR.iterdir()) < 6e6


def test_a_config_names_its_t5_and_not_the_folder_it_came_from():
    config = TranslatorConfig({"_name_or_path": "/home/me/.cache/t5"}, "google-t5/t5-small")
    assert "/home/me" not in config.to_json_string()
    assert ".cache" not in (DEFAULT_TRANSLATOR / "config.json").read_text()


@pytest.mark.parametrize("model", [None, DEFAULT_TRANSLATOR], ids=["int8", "pytorch"])
def test_it_puts_the_dictionarys_signs_into_english(model, recognizer):
    translator = Translator.from_pretrained(model, tracker=recognizer.networks)
    clips = [Clip(None, signing(words, 0.5)[0]) for words in SIGNED.values()]
    assert [translator.translate(clip).text for clip in clips] == list(SIGNED)
