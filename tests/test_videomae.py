import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from signscribe import Recognizer
from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import ModelError, SignscribeError
from signscribe.models import loading
from tests.made_up import signer
from tests.made_up_pictures import drawn, stock_videomae
from trainers.videomae import VideoMAEOptions, starting_point


def rewrite_weights(folder, rename):
    weights = {rename(key): value for key, value in load_file(folder / "model.safetensors").items()}
    weights.pop(None, None)
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return weights


def start_from(folder, **settings):
    options = VideoMAEOptions(dataset="", output_dir="", model_name_or_path=str(folder), **settings)
    return starting_point(options)


@pytest.mark.parametrize("mean_pooling", [True, False])
def test_a_stock_checkpoint_answers_as_in_the_pipeline(tmp_path, mean_pooling):
    stock_videomae(tmp_path, use_mean_pooling=mean_pooling)
    frames = drawn(signer(), 96, 128)[9:13]
    encoding = Encoder.from_pretrained(tmp_path)([Clip(frames)])
    pipeline = transformers.pipeline("video-classification", str(tmp_path))
    answers = pipeline(np.stack([frame.image for frame in frames]), function_to_apply="none")
    expected = [row["score"] for row in sorted(answers, key=lambda row: row["label"])]
    np.testing.assert_allclose(encoding.logits[0], expected, atol=0.01)  # they resize differently
    assert encoding.embeddings.shape == (1, 2, 32)


def test_a_stock_checkpoint_answers_in_the_recognizer(tmp_path):
    stock_videomae(tmp_path, num_labels=2, id2label={0: "tea", 1: "work"})
    recognizer = Recognizer.from_pretrained(tmp_path)
    signs = recognizer.recognize(Clip(drawn(signer()), signer()), [0, 1]).signs
    assert {sign.gloss for sign in signs} == {"tea", "work"}


def test_the_published_layout_keeps_its_biases_and_settings(tmp_path):
    original = stock_videomae(tmp_path)
    stored = rewrite_weights(
        tmp_path, lambda key: key.replace("query.bias", "q_bias").replace("value.bias", "v_bias")
    )
    assert "videomae.encoder.layer.1.attention.attention.v_bias" in stored
    (tmp_path / "preprocessor_config.json").write_text(
        '{"feature_extractor_type": "VideoMAEFeatureExtractor", "size": 40, "do_normalize": true,'
        ' "image_mean": [0.1, 0.2, 0.3], "image_std": [0.4, 0.5, 0.6]}'
    )
    model, processor = start_from(tmp_path)
    torch.testing.assert_close(model.state_dict(), original.state_dict())
    assert (processor.num_frames, processor.size, processor.crop_share) == (4, 32, 0.8)
    assert [*processor.mean, *processor.std] == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]


def test_a_backbone_with_weights_missing_is_refused(tmp_path):
    stock_videomae(tmp_path)
    rewrite_weights(tmp_path, lambda key: None if key.endswith(("query.bias", "q_bias")) else key)
    for load in (start_from, Encoder.from_pretrained):
        with pytest.raises(ModelError, match=r"lacks 2 weights, such as .*query\.bias"):
            load(tmp_path)


def test_a_checkpoint_that_was_only_pretrained_can_be_trained_but_not_used(tmp_path):
    decoder = {"decoder_hidden_size": 12, "decoder_num_hidden_layers": 1}
    stock_videomae(tmp_path, transformers.VideoMAEForPreTraining, use_mean_pooling=False, **decoder)
    assert start_from(tmp_path)[0].fc_norm is not None
    with pytest.raises(ModelError):
        Encoder.from_pretrained(tmp_path)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"num_frames": 3}, "multiple of tubelet_size"),
        ({"config_overrides": "depth=2"}, "depth"),
        ({"config_overrides": "hidden_size=64"}, "no usable safetensors"),
    ],
)
def test_a_shape_that_cannot_work_is_refused(tmp_path, settings, cause):
    stock_videomae(tmp_path)
    with pytest.raises(SignscribeError, match=cause):
        start_from(tmp_path, **settings)


def test_bf16_needs_a_fit_cpu_and_stays_close_to_fp32(tmp_path, monkeypatch):
    stock_videomae(tmp_path, num_labels=50, skip_still_patches=False)
    monkeypatch.setattr(loading, "LARGE_MODEL", 0)
    monkeypatch.setattr(loading, "best_device", lambda: torch.device("cpu"))

    def logits(native):
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
        return Encoder.from_pretrained(tmp_path)([Clip(drawn(signer()))]).logits

    exact = logits(native=False)
    assert 0 < np.abs(logits(native=True) - exact).max() < 0.02 * exact.std()
    monkeypatch.setenv("SIGNSCRIBE_EXACT", "1")
    np.testing.assert_array_equal(logits(native=True), exact)


@pytest.mark.parametrize(
    ("large", "settings", "merges"),
    [
        (True, {}, None),
        (False, {}, False),
        (True, {"skip_still_patches": False}, False),
        (False, {"skip_still_patches": True}, True),
    ],
)
def test_merging_is_decided_by_validation_or_left_to_a_trial(
    tmp_path, monkeypatch, large, settings, merges
):
    stock_videomae(tmp_path, **settings)
    monkeypatch.setattr(loading, "LARGE_MODEL", 0 if large else 10**9)
    model, _ = loading.load_encoder(tmp_path)
    loading.take_shortcuts(model)
    assert model.merges_still is merges


@pytest.mark.parametrize(("seconds", "rates"), [(3, [4]), (0, [4, 15])])
def test_a_picture_model_tracks_closely_only_when_a_glance_finds_no_sign(
    tmp_path, monkeypatch, seconds, rates
):
    stock_videomae(tmp_path)
    recognizer, whole, asked = Recognizer.from_pretrained(tmp_path), signer(), []

    def frames_for(video, max_fps, **_):
        asked.append(max_fps)
        return whole.between(0, seconds) if max_fps == 4 else whole

    monkeypatch.setattr("signscribe.recognizer.read_frames", frames_for)
    monkeypatch.setattr("signscribe.recognizer.track", lambda landmarks, _: landmarks)
    result = recognizer(drawn(whole))
    assert result.signs
    assert asked == rates
    assert result.landmarks is result.landmarks is whole
    assert asked == [4, 15]
