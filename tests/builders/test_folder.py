import shutil
import struct
from collections import Counter

import numpy as np
import pytest

from hub_datasets import folder
from signscribe.errors import SignscribeError
from tests.builders.media import all_rows, pictures, times_shown, word_folders, write_video

CSV = "file,label,split,signer\nmilk/0.mp4,milk,train,Al\ntea/0.mp4,thé vert,val,Bo\n"


def options_in(root, **options):
    paths = {"videos": str(root / "videos"), "output_dir": str(root / "out")}
    return folder.FolderOptions(**{"num_workers": 1} | paths | options)


def build(root, **options):
    folder.main(options_in(root, **options))
    return all_rows(root / "out")


def matrix(a, b, c, d):
    return struct.pack(">9i", a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30)


def test_split_folders_stay_as_they_are_and_copies_are_flagged(tmp_path):
    videos = word_folders(tmp_path / "videos", {"Train/milk": 2, "Train/test": 1, "val/Milk": 1})
    shutil.copy(videos / "Train/milk/0.mp4", videos / "val/Milk/-copy é.MP4")
    (videos / "val/Milk/._0.mp4").write_text("a resource fork")
    rows = build(tmp_path)
    counts = {("train", "milk"): 2, ("train", "test"): 1, ("validation", "milk"): 2}
    assert Counter((row["split"], row["gloss"]) for row in rows) == counts
    flagged = {r["video_id"]: r["duplicate_of"] for r in rows if r["duplicate_across_splits"]}
    assert flagged == {"Train/milk/0.mp4": "-copy é", "-copy é": "Train/milk/0.mp4"}


def test_gloss_folders_are_split_even_when_named_like_splits(tmp_path):
    word_folders(tmp_path / "videos", {"train": 7, "test": 7, "手话": 1})
    rows = build(tmp_path)
    assert {row["split"] for row in rows} == {"train", "validation", "test"}
    assert {row["gloss"] for row in rows if row["split"] == "train"} == {"train", "test", "手话"}


def test_least_most_and_mirrored_clips(tmp_path):
    counts = {"train/milk": 6, "test/milk": 2, "train/rare": 3}
    (word_folders(tmp_path / "videos", counts) / "train/rare/0.mp4").write_text("damaged")
    rows = build(tmp_path, min_clips=3, max_clips=4, mirrored_clips=2)
    found = Counter((row["split"], row["gloss"], row["label"], row["mirrored"]) for row in rows)
    assert found == {
        ("train", "milk", 0, False): 3,
        ("train", "milk", 0, True): 2,
        ("test", "milk", 0, False): 1,
    }
    by_id = {row["video_id"]: pictures(row).astype(int) for row in rows}
    for name in (row["video_id"] for row in rows if row["mirrored"]):
        assert abs(by_id[name][:, :, ::-1] - by_id[name.removesuffix("_mirrored")]).mean() < 6


def test_a_csv_of_sentences_with_times_and_signers(tmp_path):
    write_video(tmp_path / "videos" / "a.mp4", 6)
    write_video(tmp_path / "videos" / "b.mp4", mark=1)
    write_video(tmp_path / "outside.mp4", mark=2)
    (tmp_path / "list.csv").write_text(
        "video;sentence;start;end;signer\na.mp4;One;1,5;0:03;Al\na;Two;4;5;al\n"
        f"b.mp4;Three;;;Bo\n../outside.mp4;No;;;Bo\n{tmp_path}/outside.mp4;No;;;Bo\n"
    )
    rows = build(tmp_path, annotations=str(tmp_path / "list.csv"), split_by_signer=True)
    rows = {row["text"]: row for row in rows}
    assert sorted(rows) == ["One", "Three", "Two"]
    assert times_shown(rows["One"]) == pytest.approx((1.5, 3), abs=0.25)
    assert rows["One"]["split"] == rows["Two"]["split"] != rows["Three"]["split"]


def test_a_phones_sideways_video_is_stored_upright(tmp_path):
    plain, turned = write_video(tmp_path / "plain.mp4"), tmp_path / "videos" / "milk" / "a.MOV"
    turned.parent.mkdir(parents=True)
    before, _, after = plain.read_bytes().rpartition(matrix(1, 0, 0, 1))  # the track's header
    turned.write_bytes(before + matrix(0, -1, 1, 0) + after)
    stored = pictures(build(tmp_path)[0]).astype(int)
    assert abs(stored - np.rot90(pictures(plain), axes=(1, 2))).mean() < 6


@pytest.fixture
def read_csv(tmp_path):
    word_folders(tmp_path / "videos", {"milk": 1, "tea": 1})

    def read(text):
        (tmp_path / "list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        corpus = folder.read_corpus(options_in(tmp_path, annotations=str(tmp_path / "list.csv")))
        return [
            (e.path.parent.name, e.columns["gloss"], e.split, e.columns["signer_id"])
            for e in corpus.examples
        ]

    return read


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        "sep=;\n" + CSV.replace(",", ";"),
        CSV.replace(",", "\t"),
        "My signs, 2nd list\n\n" + CSV + ",,,\n\n",
        CSV.replace(",", " , ").replace("file", "File Name").replace("val", "VAL"),
        CSV.replace("/", "\\").replace("é", "e\u0301").replace(".mp4", ".MP4"),
    ],
)
def test_csv_files_as_people_save_them(read_csv, text):
    assert read_csv(text) == [("milk", "milk", "train", 0), ("tea", "thé vert", "validation", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("milk/0.mp4,milk\n", "has no header row"),
        ("file,label\n", "has no rows below its header"),
        (CSV.replace("val,", "later,"), "line 3, cannot be read: the split 'later'"),
        (CSV.replace(",milk,", ",,"), "line 2, has no label"),
        (CSV.replace("thé vert", "thé, vert"), "line 3, .* more cells than the header"),
        (CSV.replace(",milk,", ',"milk,'), "line 2, .* quotation mark is not closed"),
        ("file,label,end\nmilk/0.mp4,milk,soon\n", "line 2, .* 'soon' is not a time"),
        (CSV.encode("cp1252"), "is not UTF-8 text"),
    ],
)
def test_a_faulty_csv_is_explained(read_csv, text, message):
    with pytest.raises(SignscribeError, match=message):
        read_csv(text)
