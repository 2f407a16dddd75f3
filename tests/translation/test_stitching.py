import dataclasses

import datasets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub_datasets import stitched
from hub_datasets.stitched_glosses import glosses_of
from hub_datasets.stitched_motion import Recording, stitch
from hub_datasets.stitched_sentences import Sentence, divide, family_sentences, signable
from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from tests.killing import survives_kills
from tests.made_up import signer

SIGNS = {
    "i",
    "you",
    "we",
    "want",
    "not",
    "will",
    "go",
    "store",
    "cookie",
    "run",
    "make",
    "thank you",
}


@pytest.mark.parametrize(
    ("sentence", "glosses"),
    [
        ("I don’t want the cookies.", ["i", "not", "want", "cookie"]),
        ("We're going to the store!", ["we", "go", "store"]),
        ("We're going to make a cookie", ["we", "will", "make", "cookie"]),
        ("Thank you, I am running.", ["thank you", "i", "run"]),
        ("I want notes.", None),
        ("I want 3 cookies.", None),
        ("It is.", None),
    ],
)
def test_english_becomes_signs_without_articles_and_copulas(sentence, glosses):
    assert glosses_of(sentence, SIGNS) == glosses


def test_nearly_every_family_sentence_can_be_signed(recognizer):
    texts = set(map(str.lower, family_sentences(3, np.random.default_rng(0))))
    assert len(signable(texts, "", set(recognizer.labels))) > 0.95 * len(texts) > 500


@given(st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=4)), st.integers(0, 9))
def test_held_out_sentences_are_unseen_and_use_their_own_splits_signs(sentences, seed):
    signs = {"train": "abcdef", "validation": "abcd", "test": "cdef"}
    given = [Sentence(" ".join(s), s, "ab"[n % 2]) for n, s in enumerate(sentences)]
    splits = divide(given, signs, {"test": 4, "validation": 4}, np.random.default_rng(seed))
    bags = {name: {frozenset(s.glosses) for s in rows} for name, rows in splits.items()}
    assert sum(map(len, bags.values())) == len(set().union(*bags.values()))
    assert all(bag <= set(signs[name]) for name in bags for bag in bags[name])


@given(st.booleans(), st.integers(0, 99))
def test_hands_never_jump_and_drop_only_for_rests(rests, seed):
    signs = [Recording.of(signer(word)) for word in range(3)]
    sentence, bounds = stitch(signs, rests, np.random.default_rng(seed))
    assert (np.diff(bounds.ravel()) > 0).all()
    raised = sentence.between(bounds[0, 1], bounds[-1, 1]).hands_raised.any(axis=1)
    assert raised.all() != rests
    assert not sentence.hands_raised[[0, -1]].any()
    if not rests:
        wrists = sentence.between(bounds[0, 1], bounds[-1, 1]).hands[:, :, 0]
        assert np.nanmax(np.linalg.norm(np.diff(wrists, axis=0), axis=-1)) < 0.6


def test_each_split_is_stitched_from_its_own_clips(stitching):
    splits = datasets.load_dataset(stitching.output_dir)
    assert (len(splits["validation"]), len(splits["test"])) == (3, 2)
    for name, split in splits.items():
        for row in split:
            assert [i.split("-")[:2] for i in row["clip_ids"]] == [
                [name, g] for g in row["glosses"]
            ]
            assert Landmarks.from_dict(row["landmarks"]).times[-1] == row["end"]


def test_a_rebuilt_dataset_gives_its_new_rows(stitching, tmp_path):
    options = dataclasses.replace(stitching, output_dir=str(tmp_path / "stitched"), test_size=1)
    stitched.main(options)
    assert len(datasets.load_dataset(stitching.output_dir)["test"]) == 2
    assert len(datasets.load_dataset(options.output_dir)["test"]) == 1
    with pytest.raises(SignscribeError, match="already exists"):
        stitched.main(dataclasses.replace(options, seed=1))


def test_a_dataset_without_words_is_refused(stitching, tmp_path):
    options = dataclasses.replace(stitching, words=stitching.output_dir, output_dir=str(tmp_path))
    with pytest.raises(SignscribeError, match="no train split of words with landmarks"):
        stitched.main(options)


def test_a_killed_build_ends_the_same(stitching, tmp_path):
    def options_for(out):
        return dataclasses.replace(stitching, output_dir=str(out))

    survives_kills(stitched.main, options_for, tmp_path, 4)
