import json

import pytest

from hub_datasets import msasl
from tests.builders.media import all_rows, load, pictures, times_shown, write_video


@pytest.fixture
def build(tmp_path):
    def row(label, start):
        fields = {"url": "www.youtube.com/watch?v=abcdefghijk", "file": "t", "signer_id": 3}
        box = [0.25, 0.0, 0.75, 0.5]
        return fields | {"label": label, "start_time": start, "end_time": start + 1, "box": box}

    words = [{"video_id": "1", "split": "train", "signer_id": 3}]
    for name, content in {
        "MSASL_classes": ["dad", "milk", "zebra"],
        "MSASL_synonym": [["father", "dad"]],
        "MSASL_train": [row(0, 1), row(2, 3)],
        "MSASL_val": [row(1, 5)],
        "wlasl": [
            {"gloss": g, "instances": words * (g == "tea")} for g in ("milk", "tea", "father")
        ],
    }.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    write_video(tmp_path / "videos" / "abcdefghijk.mp4", 7, fps=30)
    write_video(tmp_path / "wlasl" / "1.mp4", mark=1)

    def build(**options):
        out, videos = tmp_path / "out", str(tmp_path / "videos")
        paths = {"annotations": str(tmp_path), "videos": videos, "output_dir": str(out)}
        msasl.main(msasl.MsaslOptions(**paths, **options))
        rows = {row["gloss"]: row for row in all_rows(out)}
        return load(out)["train"].features["label"].names, rows

    return build


def test_clips_are_cut_by_time_and_boxes_are_top_left_bottom_right(build):
    labels, rows = build(crop=True, subset=2)
    assert labels == ["dad", "milk"] and rows["milk"]["split"] == "validation"
    assert times_shown(rows["milk"]) == pytest.approx((5, 6), abs=0.25)
    assert pictures(rows["milk"]).shape[1:3] == (24, 32)


def test_wlasls_words_are_found_through_synonyms(build, tmp_path):
    labels, rows = build(wlasl_annotations=str(tmp_path / "wlasl.json"))
    assert labels == ["milk", "father"] and sorted(rows) == ["father", "milk"]


def test_a_merge_keeps_both_credits_and_tells_the_signers_apart(build, tmp_path):
    labels, rows = build(
        wlasl_annotations=str(tmp_path / "wlasl.json"), wlasl_videos=str(tmp_path / "wlasl")
    )
    assert labels == ["milk", "tea", "father"] and rows["father"]["label"] == 2
    assert (rows["tea"]["signer_id"], rows["milk"]["signer_id"]) == (3, 1003)
    card = (tmp_path / "out" / "README.md").read_text()
    assert "Dongxu Li" in card and "Oscar Koller" in card


def test_the_real_annotations_are_read(corpora, tmp_path):
    options = msasl.MsaslOptions(
        annotations=str(corpora / "msasl"), videos=str(tmp_path), output_dir=""
    )
    lists = [json.loads((corpora / f"msasl/MSASL_{s}.json").read_text()) for s in ("val", "test")]
    corpus = msasl.read_corpus(options)
    assert [e.columns["gloss"] for e in corpus.examples] == [r["text"] for s in lists for r in s]
    assert all(len(example.source) == 11 for example in corpus.examples)
    options.wlasl_annotations = str(corpora / "wlasl" / "WLASL_v0.3.json")
    assert 800 < len(msasl.read_corpus(options).labels) < 1000
