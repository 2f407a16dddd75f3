import functools
import http.server
import threading

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.tracker_agreement import compare
from signscribe.errors import ModelError
from signscribe.tracking import Networks, download, geometry, track
from signscribe.tracking.exposure import with_full_contrast
from signscribe.tracking.geometry import Crop
from signscribe.tracking.shots import CutDetector
from signscribe.video import Frame, read_frames
from trainers.conditions import CONDITIONS


@given(st.floats(-3.1, 3.1), st.floats(60, 120), st.integers(90, 110), st.integers(60, 80))
def test_a_point_in_a_cut_leads_back_to_the_picture(angle, side, x, y):
    image = np.zeros((150, 200), np.uint8)
    image[y - 2 : y + 2, x - 2 : x + 2] = 255
    crop = Crop(np.array([100.0, 70.0]), side, angle)
    moments = cv2.moments(crop.cut(image, 128))
    in_cut = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5
    assert crop.to_picture(in_cut, 128) == pytest.approx([x, y], abs=0.2)


@given(st.floats(-3.1, 3.1))
def test_a_body_crop_puts_the_head_on_top(angle):
    hips = np.array([50.0, 60.0])
    crown = hips + 20 * np.array([np.cos(angle), np.sin(angle)])
    crop = geometry.body_crop(hips, crown)
    assert crop.to_picture(np.array([50, 10]), 100) == pytest.approx(crown)


@given(st.integers(0, 140), st.integers(40, 110))
def test_a_dull_crop_is_spread_and_keeps_its_order(darkest, span):
    cut = np.linspace(darkest, darkest + span, 224).astype(np.uint8).repeat(3 * 224)
    spread = with_full_contrast(cut.reshape(224, 224, 3)).ravel().astype(int)
    assert spread[0] <= 20 and spread[-1] >= 219
    assert (np.diff(spread) >= 0).all()


@pytest.mark.parametrize(("low", "high"), [(0, 255), (60, 190), (0, 0), (255, 255)])
def test_a_well_lit_or_blank_crop_is_left_alone(low, high):
    cut = np.random.default_rng(0).integers(low, high, (224, 224, 3), np.uint8, endpoint=True)
    np.testing.assert_array_equal(with_full_contrast(cut), cut)


def test_anchors_match_the_detectors():
    people = geometry.detector_anchors(224, (8, 16, 32, 32, 32))
    assert len(people) == 2254
    assert people[:3].tolist() == [[4, 4], [4, 4], [12, 4]]
    assert len(geometry.detector_anchors(192, (8, 16, 16, 16))) == 2016


def test_hands_agree_with_holistic(corpora):
    result = compare(corpora / "wlasl/holistic_val.npz", corpora / "wlasl/videos", every=28)
    assert result["raised_hands"] >= result["holistic_raised_hands"]
    assert result["median_joint_distance"] < 0.03


def test_one_core_and_two_give_the_same_landmarks(recognizer, wlasl_clips):
    frames = list(read_frames(wlasl_clips("book")[0], max_fps=15))
    one, two = (track(frames, Networks(threads=threads)) for threads in (1, 2))
    assert one.hands_raised.all(axis=1).any()
    np.testing.assert_array_equal(one.points, two.points)


@pytest.mark.parametrize(("word", "width"), [("book", 256), ("drink", 251)])
def test_a_mirrored_video_gives_the_mirrored_landmarks(recognizer, wlasl_clips, word, width):
    frames = list(read_frames(wlasl_clips(word)[0], max_fps=15))
    frames = [Frame(time, image[:, :width].copy()) for time, image in frames]
    frames.insert(0, Frame(-0.1, np.zeros_like(frames[0].image)))  # the same in a mirror
    plain = track(frames, recognizer.networks)
    mirrored = track([Frame(t, cv2.flip(image, 1)) for t, image in frames], recognizer.networks)
    assert plain.hands_raised.sum() > 5
    np.testing.assert_allclose(mirrored.points, plain.mirrored(width / 256).points, atol=1e-5)


@pytest.mark.parametrize("signer_first", [True, False])
def test_the_signer_is_followed_beside_a_bystander(recognizer, wlasl_clips, signer_first):
    bystander = next(read_frames(wlasl_clips("drink")[0])).image
    frames = [
        Frame(time, np.hstack([image, bystander] if signer_first else [bystander, image]))
        for time, image in read_frames(wlasl_clips("computer")[0], max_fps=15)
    ]
    landmarks = track(frames, recognizer.networks)
    raised = landmarks.hands[landmarks.hands_raised]
    assert len(raised) > 10
    assert (np.median(raised[..., 0]) < 1) == signer_first


def test_a_cut_loses_the_signer_for_one_frame_and_shaking_never_does(recognizer, wlasl_clips):
    first, second = (next(read_frames(wlasl_clips(word)[0])).image for word in ("book", "drink"))
    edited = [Frame(n / 15, first if n < 4 else second) for n in range(7)]
    assert track(edited, recognizer.networks).person_seen.tolist() == [1, 1, 1, 1, 0, 1, 1]
    is_cut, noise = CutDetector(), np.random.default_rng(0).integers(0, 256, (9, 64, 64, 3), "u1")
    assert not any(map(is_cut, noise))


@pytest.fixture
def package_index(tmp_path, monkeypatch):
    """An empty cache, and a package index on loopback that serves the folder returned."""
    (tmp_path / "mediapipe").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SIGNSCRIBE_CACHE", str(tmp_path / "cache"))
        yield tmp_path / "mediapipe"
        server.shutdown()


def test_a_wheel_with_another_hash_is_not_unpacked(package_index, tmp_path):
    (package_index / download.WHEEL).write_bytes(b"something else")
    with pytest.raises(ModelError, match="does not match its hash"):
        download.network_files()
    assert not (tmp_path / "cache").exists()


def test_a_failed_download_says_what_to_do(package_index):
    with pytest.raises(ModelError, match=r"could not be downloaded.*--tracker"):
        download.network_files()


def test_networks_come_from_a_named_folder(tmp_path):
    cached = download.network_files()["hand_recrop"].parent
    assert download.network_files(cached)["hand_recrop"] == cached / "hand_recrop.tflite"
    with pytest.raises(ModelError, match=r"lacks the tracker's pose_detection\.tflite"):
        download.network_files(tmp_path)


def test_a_hand_that_strays_to_the_elbow_is_found_again(recognizer, corpora):
    """The sign is made beside the shoulder, with a bare arm."""
    frames = read_frames(corpora / "wlasl" / "videos" / "42962.mp4", max_fps=15)
    sign = track(frames, recognizer.networks).normalized().between(1.2, 2.4)
    assert np.median(sign.hands[:, 1, :, 1].mean(axis=1)) < 0.2


def test_dim_light_loses_few_hands(recognizer, corpora):
    video = corpora / "wlasl" / "videos" / "41031.mp4"
    lit, dim = (
        track(CONDITIONS[light].frames(video, 15), recognizer.networks).hands_raised.sum()
        for light in ("unchanged", "dim")
    )
    assert dim >= 0.75 * lit > 24
