from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signscribe.alignment import Performance, align
from signscribe.clip import Clip
from signscribe.dictionary import Dictionary
from signscribe.errors import SignscribeError
from signscribe.landmarks import LEFT_HAND, RIGHT_HAND
from signscribe.practice import assess, furthest_off
from signscribe.span import signing_span
from tests.app.figures import DICTIONARY
from tests.made_up import signer, write_landmark_dataset
from trainers.dictionary import DictionaryOptions, Take, average, commonest_variant, main


def performance(landmarks):
    return Performance.of(landmarks, signing_span(landmarks))


def with_right_hand(word, change):
    figure = DICTIONARY[word].figure
    figure.points[:, RIGHT_HAND] = change(figure.points[:, RIGHT_HAND])
    return figure


def test_figures_are_recognised_as_their_words(recognizer):
    words = DICTIONARY.words[::10]
    logits = recognizer.encoder([Clip(None, DICTIONARY[word].figure) for word in words]).logits
    top_five = np.array(recognizer.labels)[np.argsort(-logits)[:, :5]]
    assert (top_five == np.array(words)[:, None]).any(axis=1).mean() >= 0.9


def test_every_word_is_accounted_for_and_no_figure_is_one_person(recognizer):
    assert sorted(DICTIONARY.words + DICTIONARY.missing) == sorted(recognizer.labels)
    assert DICTIONARY.tables["signers"].min() >= 2


def test_looking_up_forgives_spelling_and_names_look_alikes(recognizer):
    assert DICTIONARY.spelling(" Thank_You ") == "thank you"
    with pytest.raises(SignscribeError, match="nearest: mother"):
        DICTIONARY["mothr"]
    alike = DICTIONARY.look_alikes("mother", recognizer.encoder)
    assert "mom" in alike and "mother" not in alike


@settings(max_examples=15)
@given(st.sampled_from(DICTIONARY.words), st.floats(0.7, 1.5))
def test_alignment_ignores_pace_handedness_and_framing(word, pace):
    figure = DICTIONARY[word].figure
    copy = replace(figure, times=figure.times * pace, points=figure.points * 0.3).mirrored(1)
    whole = [Performance.of(each, (0, each.times[-1])) for each in (figure, copy)]
    assert align(*whole).distance < 0.05


def test_a_figure_averages_the_commonest_variant_of_different_people():
    def take(word, shift, person):
        moved = with_right_hand(word, lambda hand: hand + np.array([shift, 0, 0]))
        return Take(performance(moved), person, 0)

    takes = [take("book", 0, 1), take("mother", -0.2, 2), take("mother", 0.2, 3)]
    group = commonest_variant(takes)
    assert len(group) == 2
    palm = average(group).figure.points[10, RIGHT_HAND][9]
    assert abs(palm[0]) == pytest.approx(
        abs(DICTIONARY["mother"].figure.points[10, 30, 0]), abs=0.05
    )
    assert commonest_variant([take("mother", -0.2, 2), take("mother", 0.2, 2)]) == []
    assert commonest_variant([take("mother", 0, 2), take("mother", 0, 3)]) == []  # one recording


def test_the_builder_writes_a_file_that_loads(tmp_path, monkeypatch):
    monkeypatch.setattr("trainers.dictionary.SAME_RECORDING", 0)  # made-up signers are near twins
    output = tmp_path / "figures.safetensors"
    options = DictionaryOptions(
        dataset=str(write_landmark_dataset(tmp_path / "d", 2, 2, 1)), output=str(output)
    )
    main(options)
    figure, signers = Dictionary.load(output)["word 1"]
    assert signers == 3
    assert align(performance(figure), performance(signer(1))).distance < 0.15
    with pytest.raises(SignscribeError, match="already exists"):
        main(options)


def test_practice_accepts_the_word_and_no_other(recognizer):
    figure = DICTIONARY["book"].figure
    attempt = recognizer.recognize(Clip(None, figure), list(range(len(recognizer.labels))))
    assert assess("book", figure, attempt).matched
    assert not assess("mother", DICTIONARY["mother"].figure, attempt).matched


@pytest.mark.parametrize("word", ["mother", "drink", "apple"])
def test_practice_names_the_part_that_was_changed(word):
    fist = DICTIONARY["yes"].figure.points[10, RIGHT_HAND]
    wave = np.sin(np.linspace(0, 4 * np.pi, 20))[:, None, None] * [0.3, 0, 0]
    changes = {
        "place": lambda hand: hand + np.array([0, 0.45, 0]),
        "handshape": lambda hand: hand[:, 9:10] + fist - fist[9],
        "movement": lambda hand: hand + wave,
    }
    found = {
        p: furthest_off(DICTIONARY[word].figure, with_right_hand(word, c))
        for p, c in changes.items()
    }
    assert [part for part, _ in found.values()] == list(changes)
    assert "higher" in found["place"][1]


def test_practice_notices_a_missing_hand():
    attempt = DICTIONARY["book"].figure
    attempt.points[:, LEFT_HAND] = np.nan
    assert "both hands" in furthest_off(DICTIONARY["book"].figure, attempt)[1]
