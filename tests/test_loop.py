import dataclasses
import io
import json
from contextlib import ExitStack, redirect_stderr, redirect_stdout

import pytest
import torch
from accelerate import Accelerator
from safetensors.torch import load_file

from signscribe.errors import SignscribeError, plain_errors
from signscribe.options import parse_options
from tests.killing import survives_kills, trained_files
from tests.made_up import write_landmark_dataset
from tests.workers import assert_workers_agree
from trainers import boundaries, landmarks
from trainers.boundaries import BoundaryOptions
from trainers.landmarks import LandmarkOptions, LandmarkRecipe
from trainers.loop import train
from trainers.muon import MuonWithAdamW

SETTINGS = {
    "max_steps": 14,
    "eval_steps": 4,
    "per_device_train_batch_size": 4,
    "gradient_accumulation_steps": 2,
    "hidden_size": 32,
    "layers": "ca",
    "members": 2,
    "report_to": "none",
}

pytestmark = pytest.mark.usefixtures("one_thread")


class Quiet(LandmarkRecipe):
    def finish(self, folder):
        """The report has tests of its own."""


class Stopping(Quiet):
    def before_step(self, epoch):
        if epoch > 3:
            raise KeyboardInterrupt


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    dataset = write_landmark_dataset(folder / "words")
    options = LandmarkOptions(dataset=str(dataset), output_dir=str(folder / "out"), **SETTINGS)
    return options, train(Quiet, options)


def last_weights(options):
    return load_file(f"{options.output_dir}/checkpoint-14/state/model.safetensors")


def test_it_learns_and_keeps_the_best_model(finished, tmp_path):
    options = dataclasses.replace(
        finished[0], output_dir=str(tmp_path), max_steps=60, eval_steps=30
    )
    progress = train(LandmarkRecipe, dataclasses.replace(options, report_to="tensorboard"))
    assert progress.best["top1"] == 1
    assert {"model.safetensors", "README.md", "logs"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("workers", [0, 1])
def test_a_resumed_run_equals_an_uninterrupted_one(finished, tmp_path, workers):
    options = dataclasses.replace(finished[0], output_dir=str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        train(Stopping, options)
    assert [path.name for path in tmp_path.glob("checkpoint-*")] == ["checkpoint-8"]
    assert train(Quiet, dataclasses.replace(options, dataloader_num_workers=workers)) == finished[1]
    torch.testing.assert_close(last_weights(options), last_weights(finished[0]), rtol=0, atol=0)


def test_a_worker_process_loads_the_same_batches(finished):
    assert_workers_agree(LandmarkRecipe(finished[0], Accelerator()))


def test_a_killed_run_ends_the_same(finished, tmp_path):
    def options_for(out):
        return dataclasses.replace(finished[0], output_dir=str(out))

    survives_kills(landmarks.main, options_for, tmp_path, 4, trained_files)


def test_the_boundary_trainer_survives_kills_and_runs_as_two_processes(
    finished, tmp_path, two_processes
):
    settings = {k: v for k, v in SETTINGS.items() if k not in ("layers", "members")}

    def options_for(out):
        return BoundaryOptions(dataset=finished[0].dataset, output_dir=str(out), **settings)

    survives_kills(boundaries.main, options_for, tmp_path, 4, trained_files)
    two, config = options_for(tmp_path / "two"), tmp_path / "config.json"
    config.write_text(json.dumps(vars(two) | {"gradient_accumulation_steps": 1}))
    two_processes("trainers/boundaries.py", "--config", config)
    one = options_for(tmp_path / "0" / "out")
    torch.testing.assert_close(last_weights(two), last_weights(one), atol=1e-4, rtol=0)


@pytest.mark.parametrize("room", [0, 20_000, 130_000], ids=["none", "no weights", "no state"])
def test_a_full_disk_gets_one_line_and_keeps_the_checkpoint(finished, tmp_path, room):
    resource = pytest.importorskip("resource")
    options = dataclasses.replace(finished[0], output_dir=str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        train(Stopping, options)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(SystemExit, match=r"^error: [^\n]*$"), plain_errors(), ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
        stack.enter_context(redirect_stdout(stack.enter_context(redirect_stderr(io.StringIO()))))
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        train(Quiet, options)
    assert train(Quiet, options) == finished[1]
    torch.testing.assert_close(last_weights(options), last_weights(finished[0]), rtol=0, atol=0)


def test_a_last_run_goes_on_from_a_model_and_takes_in_validation(finished, tmp_path):
    first = finished[0]
    changes = {"model_name_or_path": first.output_dir, "train_on_validation": True}
    options = dataclasses.replace(first, output_dir=str(tmp_path), learning_rate=0, **changes)
    recipe = Quiet(options, Accelerator())
    assert (recipe.train_size, len(recipe.rows.labels), recipe.validate()) == (40, 40, {})
    before = load_file(f"{first.output_dir}/model.safetensors")
    torch.testing.assert_close(recipe.model.state_dict(), before, check_dtype=False)


def test_another_run_in_the_folder_is_not_overwritten(finished):
    with pytest.raises(SignscribeError, match="--overwrite_output_dir"):
        train(Quiet, dataclasses.replace(finished[0], seed=1))


def test_two_processes_equal_one_that_accumulates(finished, tmp_path, two_processes):
    options = dataclasses.replace(finished[0], output_dir=str(tmp_path / "out"))
    config = tmp_path / "config.json"
    config.write_text(json.dumps(SETTINGS | {"gradient_accumulation_steps": 1}))
    flags = ["--config", config, "--dataset", options.dataset, "--output_dir", options.output_dir]
    two_processes("trainers/landmarks.py", *flags)
    ours, theirs = last_weights(options), last_weights(finished[0])
    # A batch norm's statistics are the first process's alone.
    learned = [name for name in ours if name.endswith(("weight", "bias"))]
    assert "words.weight" in learned
    assert [name for name in learned if not torch.equal(ours[name], theirs[name])] == []


def test_flags_win_over_a_config_file_as_people_save_it(tmp_path):
    config = tmp_path / "config.yaml"
    config.write_bytes(b"\xef\xbb\xbfLearning_Rate: 1e-5 \r\n\r\nseed: 3\r\ndataset: d\r\n")
    flags = ["--config", str(config), "--seed", "4", "--output_dir", "o"]
    options = parse_options(LandmarkOptions, flags)
    assert (options.learning_rate, options.seed, options.dataset) == (1e-5, 4, "d")


def test_an_unknown_option_is_named_with_the_nearest(tmp_path):
    (tmp_path / "config.yaml").write_text("lerning_rate: 1")
    with pytest.raises(SignscribeError, match="lerning_rate: did you mean learning_rate"):
        parse_options(LandmarkOptions, ["--config", str(tmp_path / "config.yaml")])


@pytest.mark.parametrize(
    "setting",
    [
        {"layers": "cx"},
        {"hidden_size": 30},
        {"dropout": 2},
        {"learning_rate": -1},
        {"members": 0},
        {"trim": 0.5},
    ],
)
def test_an_impossible_setting_is_named(setting):
    with pytest.raises(SignscribeError, match=f"--{min(setting)} must"):
        LandmarkOptions(dataset="d", output_dir="o", **setting)


def test_muon_takes_the_steps_of_pytorchs_own():
    torch.manual_seed(0)
    model = torch.nn.Linear(24, 40)
    start, twin = model.weight.detach().clone(), torch.nn.Parameter(model.weight.detach().clone())
    ours = MuonWithAdamW(model, [model.weight], 0.01, 0.1)
    theirs = torch.optim.Muon([twin], 0.01, 0.1, adjust_lr_fn="match_rms_adamw")
    for gradient in torch.randn(3, 40, 24):
        model.weight.grad, twin.grad = gradient, gradient.clone()
        ours.step()
        theirs.step()
    assert (model.weight - twin).norm() < 0.03 * (twin - start).norm()
