import pytest

from hub_datasets import how2sign, youtube_asl
from signscribe.errors import SignscribeError
from tests.builders.media import all_rows, load, times_shown, write_video
from tests.builders.test_captions import cues


def build_youtube(folder, **options):
    paths = {"videos": str(folder / "videos"), "output_dir": str(folder / "out")}
    youtube_asl.main(youtube_asl.YoutubeOptions(**paths, num_workers=1, **options))
    return all_rows(folder / "out")


def test_a_downloaded_folder_is_cut_cleaned_capped_and_split_by_video(tmp_path):
    names = {
        "-aaaaaaaaaa": "-aaaaaaaaaa.en.vtt",
        "bbbbbbbbbbb": "bbbbbbbbbbb.en-US.vtt",
        "ccccccccccc": "ccccccccccc.ase.srt",
        "Mr. Ed [ddddddddddd]": "Mr. Ed [ddddddddddd].en-nP7-2PuUl7o.vtt",
        "eeeeeeeeeee": "eeeeeeeeeee.fr.vtt",
    }
    for mark, (video, captions) in enumerate(names.items()):
        write_video(tmp_path / "videos" / f"{video}.mp4", 5, mark=mark)
        texts = ["Hello!", "[Music]", "HELLO!", f"♪ Video  {mark}"]
        text = cues(texts, ",") if captions.endswith("srt") else "WEBVTT\n\n" + cues(texts)
        (tmp_path / "videos" / captions).write_text(text, encoding="utf-8")
    (tmp_path / "videos" / "-aaaaaaaaaa.ase.vtt").write_text("WEBVTT\n\n" + cues(["other"]))

    rows = build_youtube(tmp_path)
    assert sorted(row["text"] for row in rows) == ["hello!"] * 5 + [f"video {n}" for n in range(4)]
    for row in rows:
        assert times_shown(row) == pytest.approx((row["start"], row["end"]), abs=0.25)
    sides = {(row["video_id"], row["split"]) for row in rows}
    assert len(sides) == 4 and {split for _, split in sides} == {"train", "validation", "test"}
    assert "ddddddddddd" in dict(sides)


def test_downloads_resume_and_pass_dead_ids(site, tmp_path):
    ids = ["-aaaaaaaaaa", "gone_______", "uncaptioned", "flaky______"]
    for mark, name in enumerate(ids):
        write_video(site.folder / f"{name}.mp4", 2, mark=mark)
        (site.folder / f"{name}.vtt").write_text("WEBVTT\n\n" + cues([f"From {name}"]))
        language = "fr" if name == "uncaptioned" else "en"
        (site.folder / f"{name}.html").write_text(
            f'<html><title>A</title><video src="{name}.mp4">'
            f'<track kind="captions" srclang="{language}" src="{name}.vtt"></video></html>'
        )
    (tmp_path / "ids.txt").write_text("\ufeff" + " \r\n\r\n".join(ids), encoding="utf-8")
    options = {"ids": str(tmp_path / "ids.txt"), "download": True, "download_pause": 0}
    options |= {"url_template": site.url + "/{id}.html", "overwrite": True}

    site.faults = {"/gone_______.html": 404, "/flaky______.html": 403}
    assert [row["text"] for row in build_youtube(tmp_path, **options)] == ["from -aaaaaaaaaa"]
    dead = (tmp_path / "videos" / "unavailable.tsv").read_text().splitlines()
    assert [line.split("\t")[0] for line in dead] == ["gone_______", "uncaptioned"]
    assert "/uncaptioned.mp4" not in site.requests

    site.faults = {"/flaky______.html": 429}
    with pytest.raises(SignscribeError, match="run the same command later"):
        build_youtube(tmp_path, **options)

    site.faults, site.requests = {}, []
    assert {row["video_id"] for row in build_youtube(tmp_path, **options)} == {ids[0], ids[3]}
    assert all("flaky" in request for request in site.requests)


def test_ids_cannot_steer_a_path(tmp_path):
    (tmp_path / "ids.txt").write_text("abcdefghijk\n../../../aa\n")
    with pytest.raises(SignscribeError, match=r"line 2: .* is not a YouTube id"):
        youtube_asl.read_ids(str(tmp_path / "ids.txt"))


def test_the_real_ids_are_read(corpora):
    ids = youtube_asl.read_ids(str(corpora / "youtube_asl" / "youtube_asl_video_ids.txt"))
    assert len(ids) == 11_096 and sum(name.startswith("-") for name in ids) == 163


def build_how2sign(annotations, videos, out):
    paths = {"annotations": [str(annotations)], "videos": str(videos), "output_dir": str(out)}
    how2sign.main(how2sign.How2SignOptions(**paths))


@pytest.mark.parametrize("delimiter", "\t,")
def test_how2sign_cuts_full_videos_and_takes_sentence_clips_whole(tmp_path, delimiter):
    write_video(tmp_path / "videos" / "-a-5-rgb_front.mp4", 8)
    clip = write_video(tmp_path / "videos" / "b_0-8-rgb_front.mp4", 1, mark=1)
    table = [
        "VIDEO_ID|VIDEO_NAME|SENTENCE_ID|SENTENCE_NAME|START_REALIGNED|END_REALIGNED|SENTENCE",
        '-a|-a-5-rgb_front|-a_0|-a_0-5-rgb_front|2|5.5|"Say ""hi"", Al."',
        "-a|-a-5-rgb_front|-a_1|-a_1-5-rgb_front|4|7|They overlap.",
        "b|b-8-rgb_front|b_0|b_0-8-rgb_front|100|101|Whole.",
    ]
    (tmp_path / "how2sign_val.csv").write_text("\n".join(table).replace("|", delimiter))
    build_how2sign(tmp_path / "how2sign_val.csv", tmp_path / "videos", tmp_path / "out")

    first, second, whole = load(tmp_path / "out")["validation"]
    assert (first["text"], first["video_id"], first["signer_id"]) == ('Say "hi", Al.', "-a", 5)
    assert times_shown(first) + times_shown(second) == pytest.approx((2, 5.5, 4, 7), abs=0.25)
    assert whole["video"]["bytes"] == clip.read_bytes()


def test_the_real_how2sign_clips_build(corpora, tmp_path):
    build_how2sign(corpora / "how2sign", corpora / "how2sign" / "clips", tmp_path / "out")
    dataset = load(tmp_path / "out")
    assert dataset.num_rows == {"train": 193, "validation": 24}
    texts = dict(zip(dataset["train"]["clip_id"], dataset["train"]["text"], strict=True))
    assert texts["--7E2sU6zP4_10-5-rgb_front"].startswith("And I call them decorative elements")
