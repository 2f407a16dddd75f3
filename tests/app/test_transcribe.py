import html
import json

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signscribe.cli import main
from signscribe.recognizer import Recognition, Sign
from signscribe.subtitles import FORMATS, subtitles
from signscribe.transcription import Segment
from tests.app.conftest import WORDS

NAMES = st.sampled_from(["<b>Bo</b>", "a --> b", "{\\an8}x", "one\n\n2", "&amp;", "手話", "7"])


def segment(start, end, gloss):
    return Segment(start, end, Recognition([Sign(gloss, 0.9)]))


def test_subtitles_have_each_formats_form():
    segments = [segment(0.4, 1.3, "milk"), segment(1.5, 3661.0, "more")]
    assert subtitles(segments, "srt") == (
        "1\n00:00:00,400 --> 00:00:01,500\nmilk\n\n2\n00:00:01,500 --> 01:01:02,000\nmore\n\n"
    )
    assert subtitles(segments[:1], "vtt") == "WEBVTT\n\n00:00:00.400 --> 00:00:02.300\nmilk\n\n"
    assert subtitles([], "vtt") == "WEBVTT\n\n"


@given(st.lists(NAMES, min_size=1, max_size=4), st.sampled_from(FORMATS))
def test_names_stay_text_in_subtitles(names, kind):
    text = subtitles([segment(i, i + 0.5, name) for i, name in enumerate(names)], kind)
    assert [cue.start for cue in pysubs2.SSAFile.from_string(text, kind)] == [
        1000 * i for i in range(len(names))
    ]
    shown = [block.splitlines()[-1] for block in text.strip().split("\n\n")[kind == "vtt" :]]
    assert not set("<>" if kind == "vtt" else "<>{}").intersection("".join(shown))
    if kind == "vtt":
        assert list(map(html.unescape, shown)) == [" ".join(name.split()) for name in names]


def test_a_joined_video_gives_its_words_in_order(three_signs, tmp_path, capsys):
    output = tmp_path / "out.VTT"
    flags = ["--json", "--vocabulary", "wlasl100", "--output", str(output)]
    assert main(["transcribe", str(three_signs), *flags]) == 0
    segments = json.loads(capsys.readouterr().out)["segments"]
    assert [list(each) for each in segments] == [["start", "end", "gloss", "score"]] * 3
    assert [each["gloss"] for each in segments] == WORDS
    assert [cue.text for cue in pysubs2.load(output, format_="vtt")] == WORDS


@pytest.mark.parametrize(("name", "message"), [("old.srt", "already exists"), ("a.txt", ".srt")])
def test_an_output_is_checked_before_the_work(tmp_path, name, message):
    (tmp_path / "old.srt").write_text("mine")
    with pytest.raises(SystemExit, match=message):
        main(["transcribe", "absent.mp4", "--output", str(tmp_path / name)])
    assert (tmp_path / "old.srt").read_text() == "mine"


def test_a_failure_is_one_line_and_leaves_no_output(tmp_path, capsys):
    assert main(["transcribe", "absent.mp4", "--json", "--output", str(tmp_path / "a.srt")]) == 1
    assert "absent.mp4 cannot be opened" in json.loads(capsys.readouterr().out)["error"]
    assert list(tmp_path.iterdir()) == []
