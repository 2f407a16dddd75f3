from collections import Counter

from hypothesis import assume, given
from hypothesis import strategies as st

from hub_datasets import selection
from hub_datasets.corpus import SPLITS, Example
from hub_datasets.options import BuildOptions

numbers = st.integers(0, 7)
clips = st.lists(
    st.tuples(st.sampled_from("abc"), numbers, st.integers(0, 99), st.sampled_from(SPLITS)),
    min_size=2,
    max_size=60,
)


def examples_of(rows):
    return [
        Example(str(n), split, str(n), {"gloss": gloss, "signer_id": signer}, digest=str(picture))
        for n, (gloss, signer, picture, split) in enumerate(rows)
    ]


@given(clips, numbers)
def test_signer_splits_share_no_signer_or_picture_and_train_has_every_word(rows, seed):
    assume(len({signer for _, signer, _, _ in rows}) > 1)
    examples, backwards = examples_of(rows), examples_of(rows)[::-1]
    for ordering in (examples, backwards):
        options = BuildOptions(output_dir="", split_by_signer=True, seed=seed)
        selection.assign_splits(ordering, options)
    assert examples == backwards[::-1]
    for key in (lambda e: e.columns["signer_id"], lambda e: e.digest):
        assert len({(key(e), e.split) for e in examples}) == len(set(map(key, examples)))
    assert {e.columns["gloss"] for e in examples if e.split == "train"} == {row[0] for row in rows}


def test_new_splits_come_close_to_their_shares():
    examples = examples_of([("a", n % 50, n, None) for n in range(1000)])
    selection.assign_splits(examples, BuildOptions(output_dir="", split_by_signer=True))
    assert Counter(e.split for e in examples) == {"train": 680, "validation": 160, "test": 160}


@given(clips, st.integers(1, 9))
def test_a_cap_keeps_just_so_many_and_always_a_training_clip(rows, most):
    examples = examples_of(rows)
    selection.cap(examples, "gloss", most, 0)
    kept = selection.kept(examples)
    counts = Counter(row[0] for row in rows)
    assert Counter(map(selection.gloss_of, kept)) == {g: min(n, most) for g, n in counts.items()}
    trained = {row[0] for row in rows if row[3] == "train"}
    assert {selection.gloss_of(e) for e in kept if e.split == "train"} == trained
