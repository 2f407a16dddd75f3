import subprocess
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signscribe.errors import VideoError
from signscribe.video import probe, read_frames, read_frames_at
from tests.made_up import write_video


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    """Four seconds at 25 fps. Frame n has brightness 2n, and a red top left corner."""
    images = np.arange(0, 200, 2, dtype=np.uint8)[:, None, None, None] * np.ones(
        (48, 64, 3), np.uint8
    )
    images[:, :16, :16] = (255, 0, 0)
    return write_video(tmp_path_factory.mktemp("video") / "counter.mp4", images)


@pytest.fixture
def convert(ffmpeg, counter, tmp_path):
    def run(name, *flags, before=()):
        command = [ffmpeg, "-v", "error", *before, "-i", counter, *flags, tmp_path / name]
        subprocess.run(command, check=True)
        return tmp_path / name

    return run


def number(image):
    return float(image[30:, 30:].mean() / 2)


def test_frames_come_with_their_times(counter):
    frames = list(read_frames(counter))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(100) / 25)
    assert [number(frame.image) for frame in frames] == pytest.approx(range(100), abs=1)
    assert probe(counter.read_bytes()).duration == pytest.approx(4)


@given(first=st.integers(0, 99), count=st.integers(1, 30))
def test_a_cut_holds_exactly_its_frames(counter, first, count):
    frames = read_frames(counter, start=first / 25, end=(first + count) / 25)
    assert [round(frame.time * 25) for frame in frames] == list(
        range(first, min(first + count, 100))
    )


@given(st.lists(st.integers(0, 120), min_size=1, max_size=8).map(sorted))
def test_frames_at_times_are_those_on_screen(counter, numbers):
    images = read_frames_at(counter, (np.array(numbers) + 0.5) / 25)
    assert list(map(number, images)) == pytest.approx(np.minimum(numbers, 99), abs=1)


def test_rate_and_size_are_capped(counter):
    frames = list(read_frames(counter, max_fps=15, max_side=32))
    assert len(frames) == 50
    assert frames[0].image.shape == (24, 32, 3)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_rotation_flag_is_followed_as_ffmpeg_follows_it(ffmpeg, convert, tmp_path, angle):
    flagged = convert("flagged.mov", "-c", "copy", "-metadata:s:v", f"rotate={angle}")
    subprocess.run([ffmpeg, "-v", "error", "-i", flagged, tmp_path / "turned.mp4"], check=True)
    ours, theirs = (next(read_frames(path)).image for path in (flagged, tmp_path / "turned.mp4"))
    assert ours[4, 4, 0] < 50
    assert np.abs(ours.astype(int) - theirs).mean() < 3


def test_pixels_come_out_square(convert):
    squeezed = convert("squeezed.mp4", "-vf", "scale=32:48,setsar=2")
    assert next(read_frames(squeezed)).image.shape == (48, 64, 3)


def test_a_webm_without_a_duration_is_measured(convert):
    assert probe(convert("live.webm", "-c:v", "libvpx", "-live", "1")).duration == pytest.approx(4)


def test_memory_does_not_grow_with_length(convert):
    long = convert("long.mp4", "-c", "copy", before=["-stream_loop", "19"])
    tracemalloc.start()
    total = sum(frame.image.nbytes for frame in read_frames(long))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < total / 20


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "is empty"), (b"dear diary\n" * 99, "not a video")],
)
def test_a_file_that_is_no_video_is_named_with_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(VideoError, match=f"^a.mp4 .*{cause}"):
        list(read_frames(tmp_path / "a.mp4"))


def test_sound_alone_is_refused(convert):
    sound = convert("sound.mp4", "-map", "0:a", "-t", "1", before=["-f", "lavfi", "-i", "sine"])
    with pytest.raises(VideoError, match="has no video track"):
        list(read_frames(sound))


def test_sound_may_outlast_the_picture(convert):
    both = convert("both.mkv", before=["-f", "lavfi", "-i", "sine=d=7"])
    assert len(list(read_frames(both))) == 100


@pytest.mark.parametrize(
    "form", ["a.mp4", "a.mp4 -movflags faststart", "a.mkv", "a.webm", "a.avi", "a.flv"]
)
def test_a_cut_off_file_is_refused(convert, form):
    whole = convert(*form.split(), "-vf", "noise=alls=30:allf=t").read_bytes()
    with pytest.raises(VideoError, match="cut off"):
        list(read_frames(whole[: len(whole) * 2 // 3]))


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile real.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nreal.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file(convert, tmp_path, monkeypatch, playlist):
    convert("real.ts")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.mp4").write_text(playlist)
    with pytest.raises(VideoError, match="not a video"):
        list(read_frames("list.mp4"))


def test_limits_refuse_before_the_first_frame(counter, convert):
    with pytest.raises(VideoError, match="longer than the limit"):
        next(read_frames(counter, max_seconds=3))
    huge = convert("huge.mkv", "-frames:v", "1", "-vf", "scale=8000:8000", "-c:v", "mjpeg")
    with pytest.raises(VideoError, match="8K"):
        next(read_frames(huge))
