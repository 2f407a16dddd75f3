import dataclasses
import json
from pathlib import Path

import datasets
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from signscribe.clip import Clip
from signscribe.errors import SignscribeError
from signscribe.export import export_encoder
from signscribe.processors import PictureProcessor
from tests.made_up import signer, write_video
from tests.made_up_pictures import drawn, random_movinet, video_row, word_row, write_words
from trainers.conditions import CONDITIONS, UNCHANGED
from trainers.groups import group_rows
from trainers.metrics import WordScores, accuracy
from trainers.report import write_report
from trainers.report_options import ReportOptions
from trainers.word_answers import cut_views
from trainers.word_report import limits_of, worst_group

MARKUP = "<img src=x onerror=document.title=1> $\\frac$"
WORDS = ["word 0", "word 1", MARKUP]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    """Seven clips: one of an unknown word, one without video and one without signing."""
    folder = tmp_path_factory.mktemp("report")
    random_movinet(id2label=dict(enumerate(WORDS))).save_pretrained(folder / "model")
    PictureProcessor(4, 32).save_pretrained(folder / "model")
    rows = [word_row(folder, word, seed) for word in range(2) for seed in range(3)]
    rows += [word_row(folder, 3, 0)]
    rows[0]["video"], rows[1]["gloss"] = None, MARKUP
    rows[2]["landmarks"] = signer(seconds=-1, after=3).to_dict()
    dataset = write_words(folder / "words", test=[row | {"hand": MARKUP} for row in rows])
    return ReportOptions(
        model=str(folder / "model"), dataset=dataset, output_dir=str(folder / "out")
    )


@pytest.fixture(scope="module")
def report(options):
    return write_report(options)


def test_scores_equal_those_worked_out_by_hand():
    predictions = [[0, 1], [1, 0], [1], [], [7, 8, 9, 6, 5, 2]]
    scores = WordScores(keep_in_memory=True).compute(
        predictions=predictions, references=[0, 0, 1, 1, 2]
    )
    assert [scores[name] for name in ("top1", "top5", "top10")] == [0.4, 0.6, 0.8]
    assert scores["top1_interval"] == pytest.approx([0.1176, 0.7693], abs=1e-4)
    assert scores["by_word"][0] == pytest.approx(
        {"clips": 2, "precision": 1, "recall": 0.5, "f1": 2 / 3}
    )
    assert scores["f1"] == pytest.approx((2 / 3 + 1 / 2 + 0) / 3)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.lists(st.integers(0, 12)), st.integers(0, 12)), min_size=1))
def test_intervals_hold_their_figures(rows):
    figures = accuracy(*zip(*rows, strict=True))
    assert figures["top1"] <= figures["top5"] <= figures["top10"]
    low, high = figures["top5_interval"]
    assert 0 <= low <= figures["top5"] <= high <= 1


def test_any_column_groups_the_rows():
    columns = {
        "age": [*range(20, 60), None],
        "hand": [0, 1] * 20 + [-1],
        "url": [f"clip {row}" for row in range(41)],
        "signer_id": range(41),
        "gloss": ["tea"] * 41,
        "empty": [None] * 41,
    }
    rows = datasets.Dataset.from_dict(columns)
    groups = group_rows(rows.cast_column("hand", datasets.ClassLabel(names=["left", "right"])))
    assert list(groups) == ["signer_id", "age", "hand"]
    assert list(groups["age"]) == ["20 to 29", "30 to 39", "40 to 49", "50 to 59", "unknown"]
    assert groups["hand"]["right"] == list(range(1, 40, 2))


def test_the_worst_group_is_a_large_enough_one_and_goes_on_the_card():
    signers = {"a": {"clips": 2, "top1": 0}, "b": {"clips": 10, "top1": 0.6}}
    groups = {"signer_id": signers, "source": {"all": {"clips": 12, "top1": 0.5}}}
    report = {"split": "test", "metrics": {"top1": 0.5}, "groups": groups}
    worst, children = limits_of(report | {"worst_group": worst_group(groups)})
    assert "50.0% overall, and 60.0%" in worst
    assert "signer_id b" in worst
    assert "children" in children


def test_every_clip_is_scored_or_counted(options, report):
    assert report["left_out"] == {"unknown_word": 1, "unreadable": 1}
    assert (report["metrics"]["clips"], report["no_answer"]) == (5, 1)
    right = [row["answer"] == row["gloss"] for row in report["predictions"]]
    assert report["metrics"]["top1"] == np.mean(right)
    assert report["metrics"]["top5"] == 4 / 5
    assert [group["clips"] for group in report["groups"]["signer_id"].values()] == [2, 2, 1]
    stored = options.path("json").read_text()
    assert json.loads(stored) == report
    assert options.model not in stored


def test_an_export_gets_the_same_report(options, report, tmp_path):
    export_encoder(Path(options.model), tmp_path / "onnx")
    changed = dataclasses.replace(options, model=str(tmp_path / "onnx"), output_dir=str(tmp_path))
    expected = [pytest.approx(row, abs=1e-3) for row in report["predictions"]]
    assert write_report(changed)["predictions"] == expected


def test_a_vocabulary_limits_the_answers_and_the_clips(options, tmp_path):
    (tmp_path / "words.txt").write_text("Word 1\n")
    changes = {"vocabulary": str(tmp_path / "words.txt"), "output_dir": str(tmp_path), "views": 3}
    report = write_report(dataclasses.replace(options, **changes))
    assert [(row["answer"], row["score"]) for row in report["predictions"]] == [("word 1", 1)] * 3


def test_views_are_different_stretches_of_the_clip():
    views = cut_views(Clip(None, signer()).cut(0.5, 1.5), 2)
    np.testing.assert_allclose([view.extent() for view in views], [(0.5, 1.3), (0.6, 1.4)])


def test_it_gives_the_answers_of_recognize(recognizer, wlasl_clips, tmp_path, monkeypatch):
    monkeypatch.setattr("hub_datasets.landmark_cache.cache_dir", lambda: tmp_path / "cache")
    clips = [(wlasl_clips(gloss)[0], gloss) for gloss in ("book", "drink", "computer")]
    dataset = write_words(tmp_path / "words", test=[video_row(*clip) for clip in clips])
    harder = {"conditions": ["mirrored"], "condition_clips": 2}
    report = write_report(ReportOptions(dataset=dataset, output_dir=str(tmp_path), **harder))
    signs = [recognizer(path).signs[0] for path, _ in clips]
    assert [row["answer"] for row in report["predictions"]] == [sign.gloss for sign in signs]
    scores = [row["score"] for row in report["predictions"]]
    assert scores == pytest.approx([sign.score for sign in signs], abs=1e-3)
    sampled = {name: figures["clips"] for name, figures in report["conditions"].items()}
    assert sampled == {"unchanged": 2, "mirrored": 2}


@pytest.mark.parametrize("name", sorted(set(CONDITIONS) - {UNCHANGED}))
def test_each_condition_changes_the_frames_and_repeats_itself(name, tmp_path):
    video = write_video(tmp_path / "a.mp4", [frame.image for frame in drawn(signer())], fps=15)
    plain, once, again = (
        np.stack([frame.image for frame in CONDITIONS[condition].frames(video)])
        for condition in (UNCHANGED, name, name)
    )
    assert np.array_equal(once, again)
    assert not np.array_equal(once, plain)
    assert (once.shape[1:], once.dtype) == (plain.shape[1:], np.uint8)


def test_faults_are_named(options, report, tmp_path):
    for cause, changes in {
        "already exists": {},
        "no validation split, only test": {"split": "validation"},
        "has no fog": {"conditions": ["fog"]},
        "no clip of a word that this model knows": {"model": None, "output_dir": str(tmp_path)},
    }.items():
        with pytest.raises(SignscribeError, match=cause):
            write_report(dataclasses.replace(options, **changes))


def test_the_page_stands_alone_fits_a_phone_and_keeps_text_as_text(options, report, chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, asked = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(options.path("html").as_uri())
        assert [url for url in asked if not url.startswith("data:")] == [page.url]
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.get_by_role("cell", name=MARKUP, exact=True).count() >= 2
        assert f"{report['metrics']['top1']:.1%}" in page.locator("dl").inner_text()
