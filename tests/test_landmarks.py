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
from signscribe.models.landmark_features import hand_features, right_lead
from signscribe.models.landmarks import LandmarkConfig, LandmarkModel
from signscribe.processors import LandmarkProcessor
from signscribe.span import faint_span, signing_span
from tests.conftest import ROOT
from tests.made_up import signer, stirring
from trainers.landmark_augmentation import (
    add_idle_hand,
    augment,
    bend_fingers,
    right_handed,
    rotations,
    vary_path,
    without_left_arm,
)
from trainers.non_signs import non_signs

PROCESSOR = LandmarkProcessor()


def points_of(landmarks):
    return torch.from_numpy(PROCESSOR(Clip(None, landmarks))["points"])[None]


@pytest.fixture(params=[0, 48], ids=["own words", "shared words"])
def checkpoint(tmp_path, request):
    torch.manual_seed(0)
    shape = {"members": 2, "dominant_hand": True, "fine_motion": True, "feature_dropout": 0.2}
    config = LandmarkConfig(32, "ca", id2label={0: "a", 1: "b", 2: "c"}, **shape)
    config.embedding_size = request.param
    model = LandmarkModel(config).eval()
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


def test_a_high_hand_that_stirs_is_a_faint_sign():
    assert signing_span(stirring()) is None
    assert faint_span(stirring()) == pytest.approx((0, 1.5), abs=0.07)


@pytest.mark.parametrize(
    "change", [{"reach": 0.002}, {"height": 0.85}, {"seconds": 5}, {"seconds": 0.25, "reach": 0.03}]
)
def test_a_still_low_resting_or_fleeting_hand_is_no_faint_sign(change):
    assert faint_span(stirring(**change)) is None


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


def test_trimming_leaves_out_a_share_of_the_span_at_each_end():
    clip = Clip(None, signer())
    whole, trimmed = (
        LandmarkProcessor(*settings)(clip)["points"] for settings in [(11,), (9, 0.1)]
    )
    np.testing.assert_allclose(trimmed, whole[1:-1], atol=1e-5)


@pytest.mark.parametrize("hands", [1, 2])
def test_a_mirror_image_gives_the_same_logits(checkpoint, hands):
    model, landmarks = checkpoint[0], signer()
    if hands == 2:
        landmarks.points[:, parts.LEFT_HAND] = signer(2).mirrored(1).points[:, parts.LEFT_HAND]
    logits = model(points_of(landmarks)).logits
    torch.testing.assert_close(model(points_of(landmarks.mirrored())).logits, logits)
    assert not torch.allclose(model(points_of(signer(1))).logits, logits, atol=1e-3)


def test_members_learn_apart(checkpoint):
    model = checkpoint[0].train()
    logits = model(torch.cat([points_of(signer(word)) for word in range(4)])).logits
    assert logits.shape == (2, 4, 3)
    logits[0].square().sum().backward()
    first, second = (member.join[0].weight.grad for member in model.members)
    assert first.any()
    assert not second.any()
    assert model.words.weight.grad[:, 32:].any() == bool(model.config.embedding_size)


def test_a_kind_of_feature_is_withheld_from_a_whole_clip():
    torch.manual_seed(0)
    points = points_of(signer()).repeat(400, 1, 1, 1)
    whole, thinned = (hand_features(points, True, share)[..., :60] for share in (0, 0.25))
    kept = thinned.flatten(1).any(dim=1)
    assert 0.68 < kept.float().mean() < 0.82
    torch.testing.assert_close(thinned[kept], whole[kept] / 0.75)


def test_a_close_reading_averages_several_stretches_of_the_sign(checkpoint):
    encoder, clip = Encoder.from_pretrained(checkpoint[1]), Clip(None, signer())
    readings = LandmarkProcessor(12, 0.08).readings(clip)["points"]
    assert len(np.unique(readings, axis=0)) == 5
    for reading, trim in zip(readings, (0.08, 0, 0.16), strict=False):
        np.testing.assert_allclose(reading, LandmarkProcessor(12, trim)(clip)["points"], atol=1e-6)
    each = encoder.network(PROCESSOR.readings(clip)).logits
    np.testing.assert_allclose(encoder.closely(clip).logits, [each.mean(axis=0)])


def test_a_saved_model_gives_the_same_answers(checkpoint):
    model, folder = checkpoint
    encoder = Encoder.from_pretrained(folder)
    encoding, expected = encoder([Clip(None, signer())]), model(points_of(signer()))
    assert encoder.labels == ["a", "b", "c"]
    assert encoding.embeddings.shape == (1, 16, model.config.embedding_size or 2 * 32)
    np.testing.assert_allclose(encoding.logits, expected.logits.detach(), atol=1e-5)


def test_a_checkpoint_of_format_1_still_gives_its_answers():
    encoder = Encoder.from_pretrained(ROOT / "tests" / "fixtures" / "checkpoint-1")
    assert encoder.labels == ["one", "two", "three"]
    assert encoder([Clip(None, signer())]).logits[0] == pytest.approx(
        [-3.333, -7.831, -5.835], abs=2e-3
    )


def test_a_checkpoint_with_no_members_can_be_saved_again(tmp_path):
    model = LandmarkModel.from_pretrained(ROOT / "tests" / "fixtures" / "checkpoint-1")
    model.save_pretrained(tmp_path)
    again = LandmarkModel.from_pretrained(tmp_path)
    torch.testing.assert_close(again.state_dict(), model.state_dict())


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
def test_augmentation_invents_no_second_hand_that_moves(seed):
    torch.manual_seed(seed)
    points = augment(points_of(signer()).repeat(8, 1, 1, 1), 8, 1.0, 0.5)
    assert points.isfinite().all()
    assert (points[points[..., 3] == 0] == 0).all()
    for palm in points[:, :, parts.LEFT_HAND.start + 9]:  # about which a hand may turn
        places = palm[palm[:, 3] > 0, :2]
        assert ((places - places[:1]).abs() < 0.06).all()


@given(st.integers(0, 999))
def test_another_path_keeps_the_handshape_and_bent_fingers_keep_the_palm(seed):
    torch.manual_seed(seed)
    before = points_of(signer(seed, before=0, after=0))
    vary_path(moved := before.clone(), 1.0)
    shifts = (moved - before)[0, :, parts.RIGHT_HAND]
    assert shifts.abs().max() > 1e-3
    torch.testing.assert_close(shifts, shifts[:, :1].expand_as(shifts))

    bend_fingers(bent := before.clone(), 1.0)
    changed = ((bent - before)[0, :, parts.RIGHT_HAND].abs() > 1e-6).any(dim=2).any(dim=0)
    assert (~changed).nonzero().ravel().tolist() == [0, 1, 5, 9, 13, 17]


def test_a_rotation_turns_by_its_vectors_length():
    still, quarter = rotations(torch.tensor([[0, 0, 0], [0, 0, torch.pi / 2]]))
    torch.testing.assert_close(still, torch.eye(3))
    torch.testing.assert_close(quarter, torch.tensor([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]]))


def test_an_idle_hand_is_added_only_where_the_left_is_down():
    one_handed, two_handed = signer(), signer()
    two_handed.points[:, parts.LEFT_HAND] = [0.6, 0.6, 0]
    before = torch.cat([points_of(one_handed), points_of(two_handed)])[:, 4:-4]
    add_idle_hand(after := before.clone(), 1.0)
    assert after[0, :, parts.LEFT_HAND, 3].all()
    assert right_lead(after)[0] > 0.3
    torch.testing.assert_close(after[1], before[1])


def test_the_busier_hand_is_the_one_that_stays():
    landmarks = signer().mirrored(1)
    landmarks.points[:, parts.RIGHT_HAND] = [0.3, 0.8, 0]
    kept = without_left_arm(right_handed(points_of(landmarks)))[0]
    assert not kept[:, parts.LEFT_HAND].any()
    assert kept[:, 21, 0].std() > 0.1


@given(st.integers(0, 999))
def test_a_scratch_reaches_the_head_and_a_reach_stays_low(seed):
    torch.manual_seed(seed)
    points = points_of(signer(seed)).repeat(2, 1, 1, 1)
    made = non_signs(points, torch.tensor([True, False]))
    scratch, reach = made[:, :, parts.RIGHT_HAND.start + 9, 1]
    assert scratch.min() < -0.4
    assert reach.min() > 0.6
    assert made.isfinite().all()
    torch.testing.assert_close(made[:, :, parts.FACE], points[:, :, parts.FACE])
