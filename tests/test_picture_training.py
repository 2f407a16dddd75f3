"""The VideoMAE and MoViNet trainers."""

import dataclasses
import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from accelerate import Accelerator
from safetensors.torch import load_file

from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import SignscribeError
from signscribe.options import parse_options
from tests.conftest import ROOT
from tests.killing import survives_kills, trained_files
from tests.made_up import signer
from tests.made_up_pictures import drawn, stock_videomae, video_row, word_row, write_words
from tests.workers import assert_workers_agree
from trainers.loop import train
from trainers.movinet import MoViNetOptions, MoViNetRecipe
from trainers.videomae import VideoMAEOptions, VideoMAERecipe

KINDS = {"videomae": (VideoMAERecipe, VideoMAEOptions), "movinet": (MoViNetRecipe, MoViNetOptions)}
CONFIGS = ROOT / "trainers" / "configs"
PLAIN = {"frame_choice": "even", "horizontal_flip": 0, "rotation": 0, "elastic_alpha": 0}
PLAIN |= {"distortion": 0, "autocontrast": 0, "inversion": 0}
SHORT = {
    "max_steps": 12,
    "eval_steps": 3,
    "per_device_train_batch_size": 2,
    "gradient_accumulation_steps": 2,
    "mixup_alpha": 0.4,
    "landmark_weight": 1.0,
    "report_to": "none",
    "dataloader_num_workers": 0,
}

pytestmark = pytest.mark.usefixtures("one_thread")


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """Three words with 4, 3 and 1 training clips."""
    folder = tmp_path_factory.mktemp("words")
    rows = [word_row(folder, word, seed) for word, n in enumerate([4, 3, 1]) for seed in range(n)]
    return write_words(folder, train=rows, validation=[word_row(folder, w, 9) for w in range(3)])


@pytest.fixture(scope="module")
def settings(words, tmp_path_factory):
    base = tmp_path_factory.mktemp("base")
    stock_videomae(base, num_labels=2, id2label={0: "archery", 1: "word 2"})
    videomae = {"model_name_or_path": str(base), "gradient_checkpointing": True}
    movinet = {"variant": "mini", "image_size": 32, "num_frames": 4, "unfreeze_epochs": 1}
    common = SHORT | {"dataset": words}
    return {"videomae": common | videomae, "movinet": common | movinet}


@pytest.fixture
def recipe(settings):
    def build(kind, **changes):
        make, options = KINDS[kind]
        torch.manual_seed(0)
        return make(options(**settings[kind] | changes, output_dir=""), Accelerator())

    return build


@pytest.fixture(scope="module")
def finished(settings, tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in KINDS}
    for kind, (make, options) in KINDS.items():
        train(make, options(**settings[kind], output_dir=str(folders[kind])))
    return folders


def flags(settings, folder):
    (folder / "config.json").write_text(json.dumps(settings))
    return ["--config", folder / "config.json", "--output_dir", folder / "out"]


def last_weights(folder):
    return load_file(folder / "checkpoint-12" / "state" / "model.safetensors")


def report_of(folder):
    return json.loads((folder / "report-validation.json").read_text())


@pytest.mark.parametrize("kind", KINDS)
def test_it_fits_sixteen_real_clips(kind, wlasl_clips, tmp_path):
    glosses = ["book", "drink", "computer", "before", "chair", "go", "clothes", "who"]
    clips = [(path, gloss) for gloss in glosses for path in wlasl_clips(gloss, "train")[:2]]
    dataset = write_words(tmp_path / "words", train=[video_row(*clip) for clip in clips])
    make, options = KINDS[kind]
    small = ["--config", str(CONFIGS / f"{kind}_small.yaml"), "--dataset", dataset]
    changes = PLAIN | {"zoom": 0, "shift": 0, "color_jitter": 0, "view": "centre", "num_frames": 4}
    changes |= {"landmark_weight": 0, "teacher_weight": 0, "mixed_precision": None, "max_steps": 40}
    parsed = parse_options(options, [*small, "--output_dir", str(tmp_path / "out")])
    train(make, dataclasses.replace(parsed, **changes))
    encoder = Encoder.from_pretrained(tmp_path / "out")
    answers = encoder([Clip(path) for path, _ in clips]).logits.argmax(axis=1)
    assert [encoder.labels[word] for word in answers] == [gloss for _, gloss in clips]


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_ends_with_a_report_and_a_card(kind, finished):
    report, card = report_of(finished[kind]), (finished[kind] / "README.md").read_text()
    assert report["metrics"]["clips"] == 3
    assert f"| validation | 3 | top-1 accuracy | {report['metrics']['top1']:.4g} |" in card
    assert "children" in card


@pytest.mark.parametrize("kind", KINDS)
def test_a_worker_process_loads_the_same_batches(kind, recipe):
    assert_workers_agree(recipe(kind))


def test_the_output_is_a_stock_videomae(finished):
    folder, frames = finished["videomae"], drawn(signer())[9:13]
    pipeline = transformers.pipeline("video-classification", str(folder))
    assert type(pipeline.model) is transformers.VideoMAEForVideoClassification
    assert pipeline.model.config.architectures == ["VideoMAEForVideoClassification"]
    answers = pipeline(np.stack([frame.image for frame in frames]), function_to_apply="none")
    scores = {row["label"]: row["score"] for row in answers}
    encoder = Encoder.from_pretrained(folder)
    expected = dict(zip(encoder.labels, encoder([Clip(frames)]).logits[0].tolist(), strict=True))
    assert scores == pytest.approx(expected, abs=0.02)
    assert "tracker" not in (folder / "README.md").read_text()


@pytest.mark.parametrize("change", [{"view": "hands"}, {"frame_choice": "span"}])
def test_the_card_says_when_the_pipeline_is_not_enough(recipe, change):
    assert "lacks that step" in recipe("videomae", **change).card_facts()["description"]


@pytest.mark.parametrize("kind", KINDS)
def test_two_processes_equal_one_that_accumulates(
    kind, settings, finished, tmp_path, two_processes
):
    shared = settings[kind] | {"gradient_accumulation_steps": 1}
    two_processes(f"trainers/{kind}.py", *flags(shared, tmp_path))
    ours, theirs = last_weights(tmp_path / "out"), last_weights(finished[kind])
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-3)
    ours, theirs = (
        report_of(folder)["predictions"] for folder in [tmp_path / "out", finished[kind]]
    )
    assert ours == [pytest.approx(row, abs=2e-3) for row in theirs]


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_run_is_taken_up_and_ends_the_same(kind, settings, tmp_path):
    make, options = KINDS[kind]

    def options_for(out):
        return options(**settings[kind], output_dir=str(out))

    survives_kills(partial(train, make), options_for, tmp_path, 4, trained_files)


def test_words_that_the_checkpoint_knew_keep_their_weights(recipe, settings):
    known = load_file(Path(settings["videomae"]["model_name_or_path"]) / "model.safetensors")
    encoder = recipe("videomae").encoder
    assert encoder.config.id2label == {0: "word 0", 1: "word 1", 2: "word 2"}
    torch.testing.assert_close(encoder.classifier.weight[2], known["classifier.weight"][1])


@pytest.mark.parametrize(
    ("clips_needed", "harmful", "skips"), [(3, False, True), (3, True, False), (4, False, False)]
)
def test_validation_decides_whether_still_patches_are_merged(
    recipe, monkeypatch, clips_needed, harmful, skips
):
    monkeypatch.setattr("trainers.videomae.MERGING_CLIPS", clips_needed)
    built = recipe("videomae")
    built.validation_logits = lambda: np.roll(np.eye(3), harmful and built.encoder.merges_still, 1)
    assert built.validate()["top1"] == 1
    assert (built.encoder.config.skip_still_patches, built.encoder.merges_still) == (skips, False)


def test_earlier_layers_get_lower_rates(recipe):
    built = recipe("videomae", layer_decay=0.5, learning_rate=8)
    groups = built.optimizer().param_groups
    rates = {weight: group["lr"] for group in groups for weight in group["params"]}
    backbone = built.encoder.videomae
    layers = [backbone.embeddings, *backbone.encoder.layer, built.encoder.classifier]
    assert [{rates[w] for w in layer.parameters()} for layer in layers] == [{1}, {2}, {4}, {8}]


def test_the_teacher_and_the_landmarks_teach_their_heads(recipe):
    built = recipe("videomae", teacher_weight=1.0)
    built.loss(built.model, built.batch(np.arange(4))).backward()
    assert built.model.meaning.weight.grad.any()
    assert built.model.hands.weight.grad.any()


def test_a_mirrored_clip_has_mirrored_hands_to_predict(recipe):
    plain, mirrored = (
        recipe("videomae", **PLAIN | {"horizontal_flip": share}).batch(np.arange(1))
        for share in (0, 1)
    )
    assert torch.equal(plain["clips"], mirrored["clips"].flip(-1))
    raised = [batch["targets"]["hands"][0, :, :, -1].sum(dim=0) for batch in (plain, mirrored)]
    assert [counts.tolist() for counts in raised] == [[0, 2], [2, 0]]


def test_movinet_limits_each_words_clips_and_adds_mirrored_ones(recipe):
    limits = {"min_clips_per_word": 2, "max_clips_per_word": 3, "mirrored_clips_per_word": 1}
    built = recipe("movinet", **limits, **PLAIN)
    assert built.labels == ["word 0", "word 1"]
    assert built.train_labels.tolist() == [0, 0, 0, 1, 1, 1, 0, 1]
    assert built.validation_labels.tolist() == [0, 1]
    clips = built.batch(np.arange(8))["clips"]
    assert any(torch.equal(clips[7].flip(-1), clip) for clip in clips[3:6])
    with pytest.raises(SignscribeError, match="the most is 4"):
        recipe("movinet", min_clips_per_word=27)


def test_movinet_from_a_checkpoint_unfreezes_a_stage_every_two_epochs(recipe, finished):
    built = recipe("movinet", model_name_or_path=str(finished["movinet"]), unfreeze_epochs=None)
    stored = load_file(finished["movinet"] / "model.safetensors")
    torch.testing.assert_close(built.encoder.state_dict(), stored)
    parts = [built.encoder.stem, *built.encoder.stages, built.encoder.head]
    for epoch, frozen in [(0, 3), (1.9, 3), (2, 2), (4, 0)]:
        built.model.train()
        built.before_step(epoch)
        expected = [False] * frozen + [True] * (5 - frozen)
        assert [next(part.parameters()).requires_grad for part in parts] == expected
        assert [part.training for part in parts] == expected
    assert isinstance(built.optimizer(), torch.optim.RMSprop)


@pytest.mark.parametrize("kind", KINDS)
def test_the_reference_config_trains(kind, recipe, settings):
    config = ["--config", str(CONFIGS / f"{kind}_reference.yaml")]
    parsed = parse_options(KINDS[kind][1], [*config, "--dataset", "", "--output_dir", ""])
    reference = {name: value for name, value in vars(parsed).items() if name not in settings[kind]}
    del reference["output_dir"]
    if kind == "movinet":
        assert reference.pop("min_clips_per_word") == 27
    built = recipe(kind, **reference)
    assert built.loss(built.model, built.batch(np.arange(2))).isfinite()
