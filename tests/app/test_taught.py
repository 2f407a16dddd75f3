import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signscribe.cli import main
from signscribe.clip import Clip
from signscribe.errors import SignscribeError
from signscribe.taught import TaughtSigns
from tests.app.figures import DICTIONARY
from tests.conftest import ROOT
from tests.made_up import signer

# Made by `teach({"Zoë": 1, "nap time": 2})`. Every later release must open it.
FIXTURE = ROOT / "tests" / "fixtures" / "signs-v1.json"


def teach(words):
    signs = TaughtSigns()
    for name, word in words.items():
        signs = signs.with_example(name, signer(word))
    return signs


def ranked(recognizer, landmarks):
    return recognizer.recognize(Clip(None, landmarks), list(range(len(recognizer.labels)))).signs


def test_a_file_of_the_first_format_is_recognised_beside_the_built_in_words(recognizer):
    taught = recognizer.with_signs(FIXTURE)
    assert [ranked(taught, signer(word, 5, seconds=1.3))[0].gloss for word in (1, 2)] == [
        "Zoë",
        "nap time",
    ]
    assert ranked(taught, signer(1, 5).mirrored())[0].gloss == "Zoë"
    assert ranked(taught, DICTIONARY["book"].figure)[0].gloss == "book"
    assert "Zoë" not in [sign.gloss for sign in ranked(recognizer, signer(1))]


def test_a_home_sign_for_a_known_word_is_that_word(recognizer):
    words = [sign.gloss for sign in ranked(recognizer.with_signs(teach({"Milk": 1})), signer(1, 5))]
    assert words[0] == "milk" and "Milk" not in words


def test_the_command_line_takes_the_file_that_python_saves(recognizer, clips, tmp_path, capsys):
    path = tmp_path / "signs.json"
    signs = TaughtSigns().with_example("Bo", recognizer(clips["drink"]).landmarks)
    signs.save(path)
    for command, field in [("recognize", "signs"), ("transcribe", "segments")]:
        main([command, str(clips["drink"]), "--signs", str(path), "--json"])
        assert json.loads(capsys.readouterr().out)[field][0]["gloss"] == "Bo"
    with pytest.raises(SignscribeError, match="already exists"):
        signs.save(path)


def test_loading_a_file_twice_adds_nothing():
    signs = TaughtSigns.load(FIXTURE)
    assert signs.merged(signs).to_dict() == signs.to_dict() == json.loads(FIXTURE.read_bytes())
    assert len(signs.merged(teach({"ZOË": 3})).examples["Zoë"]) == 2


@pytest.mark.parametrize(
    ("name", "recording", "message"),
    [
        (" ", signer(), "needs a name"),
        ("a\x1b[2J", signer(), "control characters"),
        ("Bo", signer(seconds=0), "no signing"),
        ("full", signer(), "already has 3"),
    ],
)
def test_a_bad_lesson_is_refused(name, recording, message):
    with pytest.raises(SignscribeError, match=message):
        TaughtSigns({"full": [signer()] * 3}).with_example(name, recording)


def test_a_newer_file_is_refused():
    with pytest.raises(SignscribeError, match="newer"):
        TaughtSigns.from_json('{"format": "signscribe-signs", "version": 2}')


@given(
    st.sampled_from(["version", "signs", "name", "examples", "times", "points"]),
    st.sampled_from([None, 1, -1.5, 10**400, "", "AAAA", [], [[]], [0, 1], {}, {"a": 1}]),
)
def test_a_damaged_file_gets_one_line_or_still_works(recognizer, key, value):
    stored = json.loads(FIXTURE.read_bytes())
    sign = stored["signs"][0]
    next(part for part in (stored, sign, sign["examples"][0]) if key in part)[key] = value
    try:
        signs = TaughtSigns.from_json(json.dumps(stored))
    except SignscribeError as error:
        assert "\n" not in str(error)
    else:
        assert np.isfinite(ranked(recognizer.with_signs(signs), signer())[0].score)
