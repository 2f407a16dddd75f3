from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub_datasets.captions import Caption, clean, fault_of, read_captions
from signscribe.errors import SignscribeError


def numbered(count):
    return [f"Caption text #{number}" for number in range(1, count + 1)]


SAMPLES = {
    "captions/captions_with_bom.vtt": numbered(4),
    "captions/comments.vtt": [
        "- Ta en kopp varmt te. - Det är inte varmt.",
        "- Har en kopp te. - Det smakar som te.",
        "- Ta en kopp",
    ],
    "captions/cue_tags.vtt": [
        "When the moon hits your eye",
        "Like a big-a pizza pie",
        "That's amore",
    ],
    "captions/metadata_headers.vtt": numbered(2),
    "captions/metadata_headers_multiline.vtt": numbered(2),
    "captions/no_captions.vtt": [],
    "captions/sample.srt": numbered(5),
    "captions/sample.vtt": numbered(16),
    "captions/styles.vtt": ["- Hello world."],
    "captions/using_identifiers.vtt": numbered(6),
    "captions/youtube_dl.vtt": ["yeah", "what", "this will happen is I'm telling"],
    "youtube_asl/rolling.vtt": ["Among other interpretations of", "this suggestive question,"],
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("captions") / "file.vtt"

    def read(text):
        path.write_bytes(text.encode())
        return read_captions(path)

    return read


def cues(texts, point="."):
    return "".join(
        f"{n + 1}\n00:00:{n:02d}{point}000 --> 00:00:{n + 1:02d}{point}000\n{text}\n\n"
        for n, text in enumerate(texts)
    )


def test_every_real_sample_gives_its_text_once(corpora):
    assert {f"captions/{path.name}" for path in (corpora / "captions").iterdir()} <= set(SAMPLES)
    assert {name: [c.text for c in read_captions(corpora / name)] for name in SAMPLES} == SAMPLES


@pytest.mark.parametrize(("head", "point"), [("WEBVTT\n\n", "."), ("", ",")])
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", " \n")])
def test_awkward_cues_however_the_file_was_saved(read, head, point, mark, newline):
    texts = [
        "No.",
        "No.",
        "a<00:00:02.100> b<00:00:02.200> c",
        "",
        "Tom &amp; <i>Al</i>",
        "in\n1999",
    ]
    found = read(mark + (head + cues(texts, point)).replace("\n", newline))
    expected = ["No.", "No.", "a b c", "", "Tom & Al", "in 1999"]
    assert found == [(n, n + 1, text) for n, text in enumerate(expected) if text]


@given(st.lists(st.text("abc", min_size=1, max_size=2), min_size=2, max_size=12))
def test_rolling_captions_give_each_line_once(read, lines):
    shown = [lines[0], *(f"{old}\n{new}" for old, new in pairwise(lines))]
    assert [cue.text for cue in read("WEBVTT\n\n" + cues(shown))] == lines


@pytest.mark.parametrize("text", ["", "<html>Not found</html>"])
def test_another_kind_of_file_is_named(read, text):
    with pytest.raises(SignscribeError, match="is neither WebVTT nor SRT"):
        read(text)


def test_cleaning_keeps_words_and_punctuation():
    assert clean(">> ♪ I’m  a CAFÉ\u200b ❤️ fan: 50%, $5!") == "i'm a café fan: 50%, $5!"


@pytest.mark.parametrize(
    ("text", "seconds", "usable"),
    [
        ("[music]", 2, False),
        ("(laughs) - [applause]", 2, False),
        ("[music] hello [music]", 2, True),
        ("hello", 0.2, True),
        ("hello", 0.1, False),
        ("hello", 61, False),
        ("a" * 301, 2, False),
    ],
)
def test_which_captions_are_usable(text, seconds, usable):
    assert (not fault_of(Caption(1.1, 1.1 + seconds, text))) == usable
