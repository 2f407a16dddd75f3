"""What holds for every builder: nothing is lost, overwritten or done twice."""

import errno
import json
import shutil
from functools import partial
from pathlib import Path

import datasets
import numpy as np
import pytest

from hub_datasets import folder, how2sign, msasl, parquet, parts, wlasl, youtube_asl
from hub_datasets.opening import open_dataset
from signscribe.errors import SignscribeError
from signscribe.processors import LandmarkProcessor
from tests.builders.media import all_rows, files_in, load, pictures, word_folders, write_video
from tests.builders.test_captions import cues
from tests.builders.test_folder import options_in
from tests.killing import survives_kills
from trainers.clips import Clips


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Options for a folder of 40 clips, and the files of its uninterrupted build."""
    root = tmp_path_factory.mktemp("corpus")
    word_folders(root / "videos", {"milk": 20, "tea": 20})

    def options(out, **changes):
        return options_in(root, output_dir=str(out), mirrored_clips=2, **changes)

    folder.main(options(root / "out"))
    return options, files_in(root / "out")


def test_a_killed_build_is_finished_by_the_same_command(corpus, tmp_path):
    survives_kills(folder.main, corpus[0], tmp_path, kills=12)


@pytest.mark.parametrize("name", ["wlasl", "msasl", "youtube_asl", "how2sign"])
def test_each_corpus_survives_kills_while_it_is_cut(name, tmp_path):
    video, seconds = "abcdefghijk", range(1, 19)
    write_video(tmp_path / "videos" / f"{video}.mp4", 20)
    source = {"url": f"www.youtube.com/watch?v={video}", "split": "train", "signer_id": 1}
    frames = [
        source | {"video_id": str(n), "frame_start": 25 * n, "frame_end": 25 * n + 20}
        for n in seconds
    ]
    times = [
        source | {"label": 0, "box": [0, 0, 1, 1], "start_time": n, "end_time": n + 1}
        for n in seconds
    ]
    sentences = [f"v,{video},s{n},{n},{n + 1},Hi." for n in seconds]
    for file, text in {
        "wlasl.json": json.dumps([{"gloss": "milk", "instances": frames}]),
        "MSASL_classes.json": '["milk"]',
        "MSASL_train.json": json.dumps(times),
        "train.csv": "\n".join(
            ["video_id,video_name,sentence_name,start,end,sentence", *sentences]
        ),
        f"videos/{video}.en.vtt": "WEBVTT\n\n" + cues([f"word {n}" for n in seconds]),
    }.items():
        (tmp_path / file).write_text(text)
    main, options = {
        "wlasl": (wlasl.main, partial(wlasl.WlaslOptions, annotations=f"{tmp_path}/wlasl.json")),
        "msasl": (msasl.main, partial(msasl.MsaslOptions, annotations=str(tmp_path))),
        "youtube_asl": (youtube_asl.main, youtube_asl.YoutubeOptions),
        "how2sign": (how2sign.main, partial(how2sign.How2SignOptions, annotations=[str(tmp_path)])),
    }[name]

    def options_for(out):
        return options(videos=str(tmp_path / "videos"), output_dir=str(out), num_workers=1)

    survives_kills(main, options_for, tmp_path, kills=4)
    assert len(all_rows(tmp_path / "0" / "out")) == len(seconds)


def test_a_full_disk_loses_no_finished_clip_and_no_earlier_dataset(corpus, tmp_path, monkeypatch):
    options, expected = corpus
    out = tmp_path / "out"
    folder.main(options(out, seed=1))
    earlier = files_in(out / "data")

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(parquet.pq.ParquetWriter, "write_table", full)
        folder.main(options(out, overwrite=True))
    assert files_in(out / "data") == earlier
    monkeypatch.setattr(parts, "write_part", lambda *_: pytest.fail("a part was made twice"))
    folder.main(options(out, overwrite=True))
    assert files_in(out) == expected


def test_two_workers_give_the_same_files_as_one(corpus, tmp_path):
    options, expected = corpus
    folder.main(options(tmp_path / "out", num_workers=2))
    assert files_in(tmp_path / "out") == expected


def test_shards_made_apart_join_into_the_same_dataset(corpus, tmp_path):
    options, expected = corpus
    for index in (0, 1):
        folder.main(options(tmp_path / str(index), num_shards=2, shard_index=index))
    with pytest.raises(SignscribeError, match="Shard 1 is not in"):
        folder.main(options(tmp_path / "0", num_shards=2))
    shutil.copytree(tmp_path / "1", tmp_path / "0", dirs_exist_ok=True)
    folder.main(options(tmp_path / "0", num_shards=2))
    assert files_in(tmp_path / "0") | {".build": b""} == expected | {".build": b""}


def test_nothing_is_overwritten_unasked(tmp_path):
    word_folders(tmp_path / "videos", {"milk": 1})
    write_video(tmp_path / "out" / "mine.mp4")
    with pytest.raises(SignscribeError, match="already exists"):
        folder.main(options_in(tmp_path))
    folder.main(options_in(tmp_path, overwrite=True))
    built = files_in(tmp_path / "out")
    assert "mine.mp4" in built

    with pytest.raises(SignscribeError, match="already exists"):
        folder.main(options_in(tmp_path, seed=1))
    write_video(tmp_path / "videos" / "tea" / "new.mp4", mark=1)
    with pytest.raises(SignscribeError, match="was built from other files"):
        folder.main(options_in(tmp_path))
    assert files_in(tmp_path / "out") == built

    write_video(tmp_path / "out" / "data" / "original.mp4")
    with pytest.raises(SignscribeError, match="holds other files"):
        folder.main(options_in(tmp_path, overwrite=True))


def test_a_build_with_no_readable_clip_says_why(tmp_path):
    (word_folders(tmp_path / "videos", {"milk": 1}) / "milk" / "0.mp4").write_text("text")
    with pytest.raises(SignscribeError, match=r"None of the 1 clips .* is not a video"):
        folder.main(options_in(tmp_path))


def test_large_splits_are_sharded_and_take_any_column(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "SHARD_BYTES", 1000)
    features = parquet.sentence_features(embeddings=datasets.Array2D((None, 3), "float32"))
    arrays = [np.full((1 + n % 2, 3), n, np.float32) for n in range(250)]
    rows = ({"text": "a", "embeddings": array} for array in arrays)
    assert parquet.write_split(tmp_path / "out" / "data", "train", rows, features) == 250
    names = [f"data/train-0000{n}-of-00003.parquet" for n in range(3)]
    assert list(files_in(tmp_path / "out")) == names
    assert [row["embeddings"] for row in all_rows(tmp_path / "out")] == [a.tolist() for a in arrays]


def test_a_dataset_of_the_first_format_still_opens(tmp_path):
    """Drawn clips and random landmarks. Never rebuild it: it stands for what users have."""
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "dataset-1", tmp_path / "old")
    train = load(tmp_path / "old")["train"]
    assert train.features["label"].names == ["milk", "tea"]
    assert isinstance(train.features["video"], datasets.Video)
    assert pictures(train[0]).shape == (10, 48, 64, 3)
    clips = Clips(train, LandmarkProcessor())
    assert [len(clip.tracked()) for clip in clips][-1] == 4 and len(clips) == 3


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_damaged_dataset_is_refused_in_one_line(tmp_path, split):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "dataset-1", tmp_path / "cut")
    (shard,) = (tmp_path / "cut" / "data").glob(f"{split}-*")
    shard.write_bytes(shard.read_bytes()[:500])
    with pytest.raises(SignscribeError, match=r"cut cannot be opened as a dataset: .*Parquet.*\Z"):
        open_dataset(str(tmp_path / "cut"))
