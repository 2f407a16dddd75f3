import json
import shutil

import datasets
import numpy as np
import pytest

from hub_datasets import wlasl
from signscribe.errors import SignscribeError
from signscribe.options import parse_options
from tests.builders.media import (
    all_rows,
    files_in,
    load,
    pictures,
    times_shown,
    write_images,
    write_video,
)


def instance(video_id, first=1, last=-1, **fields):
    plain = {"split": "train", "signer_id": 1, "bbox": [0, 0, 32, 48], "url": ""}
    return plain | {"video_id": video_id, "frame_start": first, "frame_end": last} | fields


def build(folder, glosses, /, **options):
    entries = [{"gloss": gloss, "instances": rows} for gloss, rows in glosses.items()]
    (folder / "wlasl.json").write_text(json.dumps(entries))
    paths = {"annotations": "wlasl.json", "videos": "videos", "output_dir": "out"}
    paths = {key: str(folder / name) for key, name in paths.items()}
    wlasl.main(wlasl.WlaslOptions(**paths | options, num_workers=1, download_pause=0))
    return {row["video_id"]: row for row in all_rows(folder / "out")}


def test_wlasl100_builds_whole_and_reports_its_identical_pairs(corpora, tmp_path, capsys):
    source, out = corpora / "wlasl", tmp_path / "out"
    flags = ["--annotations", source / "WLASL_v0.3.json", "--videos", source / "videos"]
    flags += ["--subset", 100, "--crop", "--output_dir", out]
    wlasl.main(parse_options(wlasl.WlaslOptions, list(map(str, flags))))

    dataset = load(out)
    assert dataset.num_rows == {"train": 1442, "validation": 338, "test": 258}
    names = dataset["train"].features["label"].names
    assert len(names) == 100 and names[:2] == ["book", "drink"]
    report = "18 pairs of identical clips (duplicates): 8 across splits, 6 under different labels"
    assert report in capsys.readouterr().out and report in (out / "README.md").read_text()
    streams = datasets.load_dataset(str(out), streaming=True)
    flagged = 0
    for split, stream in streams.items():
        for count, row in enumerate(stream, 1):  # noqa: B007
            # Neither cut nor cropped a second time.
            assert row["video"]["bytes"] == (source / f"videos/{row['video_id']}.mp4").read_bytes()
            assert names[row["label"]] == row["gloss"]
            flagged += row["duplicate_across_splits"]
        assert count == len(dataset[split])
    assert flagged == 16


def test_a_30_fps_source_of_two_real_clips_is_cut_to_the_right_word(wlasl_clips, tmp_path):
    clips = {gloss: pictures(wlasl_clips(gloss)[0])[:, ::2, ::2] for gloss in ("book", "drink")}
    joined = np.concatenate(list(clips.values()))
    at_30_fps = joined[(np.arange(len(joined) * 30 // 25) * 25 / 30).astype(int)]
    write_images(tmp_path / "videos" / "1.mp4", at_30_fps, 30)
    shutil.copy(tmp_path / "videos" / "1.mp4", tmp_path / "videos" / "2.mp4")
    border = len(clips["book"])
    spans = {"book": [instance("1", 1, border)], "drink": [instance("2", border + 1, len(joined))]}

    for row in build(tmp_path, spans).values():
        cut, wanted = pictures(row).astype(int), clips[row["gloss"]]
        assert len(cut) / 30 == pytest.approx(len(wanted) / 25, abs=0.05)
        assert abs(cut[[0, -1]] - wanted[[0, -1]]).mean() < 5


def test_a_download_named_by_youtube_id_is_cut_and_cropped(tmp_path):
    write_video(tmp_path / "videos" / "-abcdefghij.mkv", 20, fps=30)
    url = "https://www.youtube.com/watch?v=-abcdefghij"
    spans = [instance("1", 1, 50, url=url), instance("2", 401, 450, url=url)]
    rows = build(tmp_path, {"milk": [*spans, instance("3", 476, 600, url=url)]}, crop=True)
    assert sorted(rows) == ["1", "2"]  # the third ends 4 seconds after the video
    assert times_shown(rows["2"]) == pytest.approx((16, 18), abs=0.25)
    assert pictures(rows["2"]).shape == (60, 48, 32, 3)


def test_a_cut_copy_is_not_cut_again_even_where_a_clip_is_long_enough(tmp_path):
    write_video(tmp_path / "videos" / "1.mp4", 2, mark=1)
    long_clip = write_video(tmp_path / "videos" / "2.mp4", 4, mark=2)
    rows = build(tmp_path, {"milk": [instance("1", 401, 450), instance("2", 1, 50)]})
    assert len(pictures(rows["1"])) == 50
    assert rows["2"]["video"]["bytes"] == long_clip.read_bytes()


def test_bad_and_absent_videos_are_counted_and_originals_stay(tmp_path, capsys):
    videos = tmp_path / "videos"
    whole = write_video(videos / "1.mp4", 2).read_bytes()
    write_video(videos / "2.avi", codec="mpeg4", mark=2)
    for name, content in {"3.mp4": b"", "4.mp4": b"<html>", "5.mp4": whole[:900]}.items():
        (videos / name).write_bytes(content)
    before = files_in(videos)
    glosses = {"../milk": [instance(str(n)) for n in range(1, 7)], "tea": [instance("../1")]}

    rows = build(tmp_path, glosses, clips_dir=str(tmp_path / "clips"))
    assert sorted(rows) == ["1", "2"] and b"avc1" in rows["2"]["video"]["bytes"]
    assert "| train | 2 | 2 | 3 | 0 | 0 |" in (tmp_path / "out" / "README.md").read_text()
    assert "Skipped 3: 3.mp4 is empty" in capsys.readouterr().err
    assert files_in(videos) == before
    clips = [name for name in files_in(tmp_path / "clips") if name.endswith(".mp4")]
    assert clips == ["train/%2E.%2Fmilk/1.mp4", "train/%2E.%2Fmilk/2.mp4"]
    with pytest.raises(SignscribeError, match="holds other files"):
        build(tmp_path, glosses, clips_dir=str(videos), overwrite=True)


def test_glosses_are_chosen_by_list_or_file_and_keep_their_order(tmp_path):
    glosses = {gloss: [instance(gloss)] for gloss in ("tea", "milk", "thank you")}
    for mark, gloss in enumerate(glosses):
        write_video(tmp_path / "videos" / f"{gloss}.mp4", mark=mark)
    (tmp_path / "words.txt").write_bytes(b"\xef\xbb\xbfThank You \r\n\r\nTEA\r\n")
    for chosen in (["thank you", "tea"], [str(tmp_path / "words.txt")]):
        rows = build(tmp_path, glosses, glosses=chosen, overwrite=True)
        assert {name: row["label"] for name, row in rows.items()} == {"tea": 0, "thank you": 1}
    with pytest.raises(SignscribeError, match=r'WLASL does not know "mlik" \(nearest: milk'):
        build(tmp_path, glosses, glosses=["tea", "mlik"], overwrite=True)


def test_the_table_fills_in_for_clips_without_video(tmp_path):
    write_video(tmp_path / "videos" / "1.mp4")
    shapes = {"left_hand": (21, 3), "right_hand": (21, 3), "body": (6, 2), "face": (14, 2)}
    random = np.random.default_rng(0)
    parts = {name: random.random((2, 32, *shape)) for name, shape in shapes.items()}
    np.savez(tmp_path / "table.npz", video_id=["1", "2"], source_frames=[50, 50], **parts)
    glosses = {"milk": [instance("1"), instance("2"), instance("3")]}

    rows = build(tmp_path, glosses, landmark_table=str(tmp_path / "table.npz"), mirrored_clips=2)
    assert sorted(rows) == ["1", "1_mirrored", "2", "2_mirrored"]
    assert rows["1"]["video"] and rows["2"]["video"] is None
    points = {n: np.reshape(rows[n]["landmarks"]["points"], (32, 62, 3)) for n in sorted(rows)[2:]}
    np.testing.assert_allclose(points["2"][:, :21], parts["left_hand"][1], rtol=1e-6)
    np.testing.assert_allclose(points["2_mirrored"][:, 21:42, 0], -points["2"][:, :21, 0])
    assert not any(row["duplicate_of"] for row in rows.values())


def test_landmarks_are_stored_beside_the_video(wlasl_clips, tmp_path):
    (tmp_path / "videos").mkdir()
    shutil.copy(wlasl_clips("book")[0], tmp_path / "videos" / "1.mp4")
    stored = build(tmp_path, {"book": [instance("1")]}, landmarks=True)["1"]["landmarks"]
    points = np.reshape(stored["points"], (len(stored["times"]), 62, 3))
    assert len(points) > 5 and np.isfinite(points[:, 42]).all()


def test_raw_videos_are_fetched_from_their_urls(site, tmp_path):
    write_video(site.folder / "milk.mp4", 6, fps=30)
    rows = [instance("1", 76, 125, url=f"{site.url}/milk.mp4"), instance("2", url=f"{site.url}/x")]
    built = build(tmp_path, {"milk": rows}, download=True)
    assert list(built) == ["1"] and times_shown(built["1"]) == pytest.approx((3, 5), abs=0.25)
    assert (tmp_path / "videos" / "unavailable.tsv").read_text().startswith("2\t")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is not valid JSON"),
        ("[NaN]", "NaN is not a number"),
        ("{}", "must hold a JSON list"),
        ('[{"gloss": "a"}]', "entry 1, has no instances"),
        ('[{"gloss": "a", "instances": [{"video_id": 1, "split": "x"}]}]', "split 'x' is not"),
    ],
)
def test_bad_annotations_get_one_line(tmp_path, text, message):
    (tmp_path / "wlasl.json").write_text(text)
    with pytest.raises(SignscribeError, match=message):
        wlasl.read_instances(str(tmp_path / "wlasl.json"))
