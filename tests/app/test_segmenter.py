from difflib import SequenceMatcher

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file

from benchmarks.footage import pictures
from signscribe.boundaries import FEATURES, WEIGHTS, BoundaryNetwork
from signscribe.encoder import Encoder
from signscribe.landmarks import HANDS, POINT_COUNT, Landmarks
from signscribe.live import (
    FACE_CUT,
    OFF_CENTRE,
    TOO_CLOSE,
    TOO_FAR,
    LiveSession,
    WholeSigns,
    framing_problem,
)
from signscribe.processors.pictures import PictureProcessor
from signscribe.recognizer import Recognizer
from signscribe.segmenter import MEMORY
from signscribe.transcription import Transcriber, Transcript, transcribe
from signscribe.video import Frame
from signscribe.vocabulary import built_in_lists
from tests.app.figures import DICTIONARY, signing
from tests.made_up import write_landmark_dataset
from trainers.boundaries import BoundaryModel, BoundaryOptions, main

WORDS = ["mother", "book", "help", "drink", "family", "yes"]


def follow(recognizer, landmarks, vocabulary=None, **settings):
    transcriber, transcript = Transcriber(recognizer, vocabulary, **settings), Transcript()
    for time, points in zip(landmarks.times, landmarks.points, strict=True):
        transcript.add(transcriber.follow(time, points))
    assert np.ptp(transcriber.finder.recent().times) <= MEMORY
    transcript.add(transcriber.finish())
    return transcript


@pytest.mark.parametrize(("rest", "fps"), [(1, 15), (1, 7), (0.3, 30), (0, 15)])
def test_signs_are_found_in_order_with_or_without_rests(recognizer, rest, fps):
    landmarks, starts = signing(WORDS, rest, fps)
    transcript = follow(recognizer, landmarks, "wlasl100")
    assert [segment.gloss for segment in transcript] == WORDS
    middles = [(segment.start + segment.end) / 2 for segment in transcript]
    assert np.searchsorted(starts, middles).tolist() == [1, 2, 3, 4, 5, 6]


def test_most_signs_are_found_when_the_hands_never_drop(recognizer):
    words = built_in_lists()["wlasl100"][:40]
    landmarks, starts = signing(words, 0)
    share = np.interp(landmarks.times, starts, range(len(starts))) % 1
    points = landmarks[(share > 0.15) & (share < 0.85) & landmarks.hands_raised.any(axis=1)].points
    fluent = Landmarks(np.arange(len(points)) / 15, points)
    said = [segment.gloss for segment in follow(recognizer, fluent, "wlasl100")]
    in_order = sum(block.size for block in SequenceMatcher(None, words, said).get_matching_blocks())
    assert in_order >= 0.7 * len(words) >= 0.7 * len(said)


@pytest.mark.parametrize("single", [False, True])
def test_a_word_comes_although_the_hand_stays_up(recognizer, single):
    sign = signing(["mother"], 0)[0]
    sign = sign[: len(sign) * 3 // 4]
    points = [*sign.points, *[sign.points[-1]] * 30]
    transcriber = Transcriber(recognizer, "wlasl100", finder=WholeSigns() if single else None)
    said = [s.gloss for i, frame in enumerate(points) for s in transcriber.follow(i / 15, frame)]
    assert said[-1:] == ["mother"]
    assert transcriber.finish() == []


@pytest.mark.parametrize("scene", ["empty room", "hands down", "hand on chin"])
def test_nobody_signing_gives_no_word(recognizer, scene):
    pose = DICTIONARY["mother"].figure.points[10].copy()
    pose[{"empty room": slice(None), "hands down": HANDS, "hand on chin": slice(0)}[scene]] = np.nan
    jitter = np.random.default_rng(0).normal(0, 0.006, (200, POINT_COUNT, 3))
    assert follow(recognizer, Landmarks.stack(np.arange(200) / 15, pose + jitter)) == []


@settings(max_examples=12)
@given(st.lists(st.sampled_from(DICTIONARY.words), min_size=1, max_size=3), st.integers(0, 99))
def test_segments_never_overlap_whatever_frames_are_lost(recognizer, words, seed):
    random = np.random.default_rng(seed)
    landmarks = signing(words, random.choice([0, 0.2]))[0]
    landmarks.points[random.random(len(landmarks)) < 0.1] = np.nan
    kept = landmarks[random.random(len(landmarks)) < 0.8]
    edges = [time for s in follow(recognizer, kept) for time in (s.start, s.end)]
    assert (np.diff([kept.times[0], *edges, kept.times[-1]]) >= 0).all()


def test_a_sign_that_starts_with_a_hold_is_kept_whole(recognizer, wlasl_clips):
    (segment,) = transcribe(recognizer, wlasl_clips("thin")[0])
    assert segment.start < 0.3 and segment.end > 1.3


def test_a_model_that_reads_pictures_is_given_the_signs_own(recognizer, clips):
    seen = []

    def network(inputs):
        seen.append(inputs["pixel_values"])
        return np.zeros((1, 1, 4)), np.array([[0.0, 5.0]])

    config = {"id2label": {"0": "no", "1": "yes"}}
    encoder = Encoder(WEIGHTS.parent, config, PictureProcessor(4, 32, view="signer"), network)
    session, film = LiveSession(Recognizer(encoder, recognizer.networks)), pictures(clips["book"])
    frames = [Frame(i / 25, film[min(i, len(film) - 1)]) for i in range(0, len(film) + 25, 2)]
    assert [s.gloss for frame in frames for s in session(frame).segments][-1] == "yes"
    assert seen[-1].shape == (1, 4, 3, 32, 32) and np.ptp(seen[-1], axis=1).max() > 0


@pytest.mark.parametrize(
    ("size", "neck", "hint"),
    [
        (0.35, (0.67, 0.5), ""),
        (0.08, (0.67, 0.5), TOO_FAR),
        (0.6, (0.67, 0.85), TOO_CLOSE),
        (0.35, (0.67, 0.1), FACE_CUT),
        (0.35, (0.1, 0.5), OFF_CENTRE),
    ],
)
def test_hints_name_what_to_change(size, neck, hint):
    points = DICTIONARY["book"].figure.points[10] * size + np.array([*neck, 0])
    assert framing_problem(Landmarks.stack([0], [points]), np.zeros((480, 640, 3))) == hint


def test_the_trained_network_gives_the_same_in_numpy(tmp_path):
    dataset, output = write_landmark_dataset(tmp_path / "words", 2, 2, 1), tmp_path / "out"
    main(
        BoundaryOptions(dataset=str(dataset), output_dir=str(output), max_steps=2, report_to="none")
    )
    for weights in (output / WEIGHTS.name, WEIGHTS):
        model, network = BoundaryModel(96).eval(), BoundaryNetwork(weights)
        model.load_state_dict(load_file(weights))
        steps = torch.randn(20, FEATURES, generator=torch.Generator().manual_seed(0))
        expected = model(steps[None])[0].sigmoid().detach()
        np.testing.assert_allclose([network(step) for step in steps.numpy()], expected, atol=1e-4)
