import dataclasses
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signscribe.cli import main
from signscribe.clip import Clip
from signscribe.errors import SignscribeError
from signscribe.recognizer import NO_SIGNING, NOBODY_IN_VIEW, Recognizer
from signscribe.video import read_frames
from signscribe.vocabulary import built_in_lists, select_words
from tests.made_up import signer, stirring, write_video

LABELS = ["milk", "thank you", "don't want", "Café"]


def test_real_clips_come_back_as_their_words(recognizer, wlasl_clips):
    words = built_in_lists()["wlasl100"][::5]
    answers = [recognizer(wlasl_clips(word)[0], vocabulary="wlasl100") for word in words]
    assert sum(a.signs[0].gloss == word for a, word in zip(answers, words, strict=True)) >= 16


def test_a_signer_from_outside_the_corpus_signs_milk(recognizer, corpora):
    (clip, *_) = (corpora / "outside").glob("*/milk/*.mp4")
    assert recognizer(clip, vocabulary="everyday").signs[0].gloss == "milk"
    assert "milk" in [sign.gloss for sign in recognizer(clip, top_k=2).signs]


def test_word_priors_weigh_the_scores_unless_a_vocabulary_is_given(recognizer):
    def odds(priors, count):
        config = recognizer.encoder.config | {"word_priors": priors}
        twin = Recognizer(
            dataclasses.replace(recognizer.encoder, config=config), recognizer.networks
        )
        signs = twin.recognize(Clip(None, signer()), list(range(count)), count).signs
        scores = {sign.gloss: sign.score for sign in signs}
        return scores["book"] / scores["drink"]

    assert odds({"book": 3}, 2000) == pytest.approx(3 * odds({}, 2000), rel=1e-4)
    assert odds({"book": 3}, 2) == pytest.approx(odds({}, 2))


def test_words_that_share_a_sign_are_named_together(recognizer):
    assert (
        "bike"
        in recognizer.recognize(Clip(None, signer()), [recognizer.labels.index("bicycle")])
        .signs[0]
        .also
    )


def test_a_vocabulary_narrows_the_answers(recognizer, wlasl_clips):
    signs = recognizer(wlasl_clips("book")[0], vocabulary=["Book", "milk"]).signs
    assert [sign.gloss for sign in signs] == ["book", "milk"]
    assert sum(sign.score for sign in signs) == pytest.approx(1)


def test_a_sign_from_outside_the_vocabulary_is_not_confident(recognizer, wlasl_clips):
    assert not recognizer(wlasl_clips("book")[0], vocabulary=["milk"]).confident


def test_an_empty_room_gives_no_word(recognizer, tmp_path):
    room = write_video(tmp_path / "room.mp4", np.full((20, 120, 160, 3), 90, np.uint8))
    assert (recognizer(room).signs, recognizer(room).reason) == ([], NOBODY_IN_VIEW)


@pytest.mark.parametrize("frame", [0, 25], ids=["hands down", "hands up"])
def test_a_person_who_keeps_still_gives_no_word(recognizer, wlasl_clips, tmp_path, frame):
    image = list(read_frames(wlasl_clips("drink")[0]))[frame].image
    noisy = image + np.random.default_rng(0).normal(0, 3, (50, *image.shape))
    result = recognizer(write_video(tmp_path / "still.mp4", noisy.clip(0, 255).astype(np.uint8)))
    assert (result.signs, result.reason) == ([], NO_SIGNING)


@pytest.mark.parametrize(("word", "video_id"), [("color", "11773"), ("mother", "36936")])
def test_a_clip_cut_to_a_small_sign_gets_its_word(recognizer, corpora, word, video_id):
    result = recognizer(corpora / "wlasl" / "videos" / f"{video_id}.mp4", vocabulary="wlasl100")
    assert result.signs[0].gloss == word


def test_a_faint_movement_is_never_confident(recognizer, monkeypatch):
    monkeypatch.setattr(Recognizer, "_is_confident", lambda *_: True)
    clear, faint = (recognizer.recognize(Clip(None, x), [0, 1]) for x in (signer(), stirring()))
    assert clear.confident
    assert faint.signs and not faint.confident


def test_json_lines_keep_their_order_and_go_on_after_a_failure(
    wlasl_clips, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    names = ["my clip é 手話.mp4", "absent.mp4", "-dash.mp4", "http:%d.mp4"]
    for name in {*names} - {"absent.mp4"}:
        shutil.copy(wlasl_clips("book")[0], name)
    assert main(["recognize", "--json", "--top-k", "2", "--", *names]) == 1
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line.pop("file") for line in lines] == names
    assert lines.pop(1) == {"error": "absent.mp4 cannot be opened: No such file or directory"}
    assert lines == [lines[0]] * 3
    assert (lines[0]["signs"][0]["gloss"], len(lines[0]["signs"])) == ("book", 2)


def test_a_folder_that_is_no_model_gets_one_line(tmp_path):
    with pytest.raises(SystemExit, match=r"^error: .* is not a model: it has no config.json$"):
        main(["recognize", "a.mp4", "--model", str(tmp_path)])


def test_the_default_model_needs_neither_pytorch_nor_training_packages(tmp_path):
    room = write_video(tmp_path / "room.mp4", np.zeros((2, 32, 32, 3), np.uint8))
    script = (
        "import sys; from signscribe.cli import main; main(['recognize', sys.argv[1]]);"
        "print({'torch', 'transformers', 'datasets', 'accelerate', 'gradio'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, room], text=True)
    assert printed.splitlines()[-1] == "set()"


@given(
    mark=st.sampled_from(["", "\ufeff"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", " \n\n", "\t\r\n"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
)
def test_word_lists_as_people_save_them(tmp_path_factory, mark, newline, case):
    file = tmp_path_factory.getbasetemp() / "words.txt"
    file.write_bytes(
        (mark + case(newline.join(["thank  you", "don’t want", "cafe\u0301"]))).encode()
    )
    assert select_words(LABELS, file) == [1, 2, 3]


def test_an_unknown_word_is_named_with_the_nearest():
    with pytest.raises(SignscribeError, match=r'"mlik" \(nearest: milk'):
        select_words(LABELS, ["mlik"])


def test_the_shipped_model_knows_every_built_in_word(recognizer):
    for words in built_in_lists().values():
        assert len(select_words(recognizer.labels, words)) == len(words)
