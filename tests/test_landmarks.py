import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from signscribe import landmarks as parts
from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import ModelError
from signscribe.landmarks import Landmarks
from signscribe.models.landmarks import LandmarkConfig, LandmarkModel
from signscribe.processors import LandmarkProcessor
from signscribe.span import signing_span
from tests.conftest import ROOT
from tests.made_up import signer
from trainers.landmark_augmentation import augment, without_weaker_hand

PROCESSOR = LandmarkProcessor()


def points_of(landmarks):
    return torch.from_numpy(PROCESSOR(Clip(None, landmarks))["points"])[None]


@pytest.fixture
def checkpoint(tmp_path):
    torch.manual_seed(0)
    model = LandmarkModel(LandmarkConfig(32, "ca", id2label={0: "a", 1: "b", 2: "c"})).eval()
    model.save_pretrained(tmp_path)
    PROCESSOR.save_pretrained(tmp_path)
    return model, tmp_path


@given(before=st.floats(0, 7), after=st.floats(0, 7), fps=st.sampled_from([10, 12.5, 15]))
def test_the_span_is_the_signing_however_long_the_rest(before, after, fps):
    span = signing_span(signer(before=before, after=after, fps=fps))
    assert span == pytest.approx((before, before + 1), abs=1.01 / fps)


def test_a_raised_hand_that_is_still_is_not_signing():
    landmarks = signer(before=0, after=0, seconds=3)
    jitter = np.random.default_rng(0).normal(0, 0.002, landmarks.points.shape)
    assert signing_span(Landmarks(landmarks.times, landmarks.points[:1] + jitter)) is None


def test_reaching_for_the_stop_button_is_left_out():
    sign, reach = signer(after=1), signer(1, before=0, after=0)
    reach.points[:, parts.RIGHT_HAND, 1] += 0.85 - reach.points[:, parts.RIGHT_HAND, 1].mean()
    both = Landmarks.stack([*sign.times, *reach.times + 2.6], [*sign.points, *reach.points])
    assert signing_span(both) == signing_span(sign)


def test_short_gaps_are_bridged_and_long_ones_are_not():
    landmarks = signer(before=0, after=0, seconds=3, fps=10)
    whole = landmarks.points.copy()
    landmarks.points[[3, *range(10, 20)], parts.RIGHT_HAND] = np.nan
    filled = landmarks.at(landmarks.times)
    assert filled.hands_seen[:, 1].tolist() == [True] * 10 + [False] * 10 + [True] * 10
    np.testing.assert_allclose(filled.points[3], (whole[2] + whole[4]) / 2, atol=1e-6)


@given(zoom=st.floats(0.1, 5), x=st.floats(-1, 1), y=st.floats(-1, 1))
def test_framing_does_not_reach_the_model(zoom, x, y):
    landmarks = signer()
    moved = Landmarks(landmarks.times, landmarks.points * zoom + [x, y, 0])
    torch.testing.assert_close(points_of(moved), points_of(landmarks), atol=1e-3, rtol=0)


def test_a_mirror_image_gives_the_same_logits(checkpoint):
    model, _ = checkpoint
    logits = model(points_of(signer())).logits
    torch.testing.assert_close(model(points_of(signer().mirrored())).logits, logits)
    assert not torch.allclose(model(points_of(signer(1))).logits, logits, atol=1e-3)


def test_a_saved_model_gives_the_same_answers(checkpoint):
    model, folder = checkpoint
    encoder = Encoder.from_pretrained(folder)
    encoding, expected = encoder([Clip(None, signer())]), model(points_of(signer()))
    assert encoder.labels == ["a", "b", "c"]
    assert encoding.embeddings.shape == (1, 16, 32)
    np.testing.assert_allclose(encoding.logits, expected.logits.detach(), atol=1e-5)


def test_a_checkpoint_of_format_1_still_gives_its_answers():
    encoder = Encoder.from_pretrained(ROOT / "tests" / "fixtures" / "checkpoint-1")
    assert encoder.labels == ["one", "two", "three"]
    assert encoder([Clip(None, signer())]).logits[0] == pytest.approx(
        [-3.333, -7.831, -5.835], abs=2e-3
    )


def test_auto_classes_load_it_in_a_fresh_process(checkpoint):
    script = (
        "import sys, signscribe; assert 'torch' not in sys.modules;"
        "from transformers import AutoModel, AutoProcessor;"
        "loaded = [auto.from_pretrained(sys.argv[1]) for auto in (AutoModel, AutoProcessor)];"
        "print(*(type(thing).__name__ for thing in loaded))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, checkpoint[1]], text=True)
    assert printed.split() == ["LandmarkModel", "LandmarkProcessor"]


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "signscribe_processor.json"])
def test_a_damaged_checkpoint_is_refused(checkpoint, name):
    file = checkpoint[1] / name
    file.write_bytes(file.read_bytes()[:40])
    with pytest.raises(ModelError, match=r"damaged|no usable"):
        Encoder.from_pretrained(checkpoint[1])


def test_pickled_weights_are_not_loaded(checkpoint):
    model, folder = checkpoint
    (folder / "model.safetensors").unlink()
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match="safetensors"):
        Encoder.from_pretrained(folder)


@given(st.integers(0, 999))
def test_augmentation_invents_no_hand(seed):
    torch.manual_seed(seed)
    points = augment(points_of(signer()).repeat(4, 1, 1, 1), 8, 1.0, 0.5)
    hands_seen = points[:, :, [0, 21], 3].amax(dim=1).sum(dim=1)
    assert points.isfinite().all()
    assert (hands_seen <= 1).all()
    assert (points[points[..., 3] == 0] == 0).all()


def test_the_busier_hand_is_the_one_that_stays():
    landmarks = signer().mirrored(1)
    landmarks.points[:, parts.RIGHT_HAND] = [0.3, 0.8, 0]
    kept = without_weaker_hand(points_of(landmarks))[0]
    assert not kept[:, parts.LEFT_HAND].any()
    assert kept[:, 21, 0].std() > 0.1
