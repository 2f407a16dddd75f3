import dataclasses

import pytest
import torch
from accelerate import Accelerator

from signscribe.errors import SignscribeError
from tests.made_up import write_landmark_dataset
from trainers import landmarks
from trainers.landmarks import LandmarkOptions, LandmarkRecipe


def named(folder, names):
    return str(write_landmark_dataset(folder, names=names))


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    extra = named(folder / "extra", ["Word 3", "unknown"])
    (folder / "extra" / "README.md").write_text("---\npretty_name: More\ntags: [MS-ASL]\n---\n")
    return LandmarkOptions(
        dataset=str(write_landmark_dataset(folder / "words")),
        extra_datasets=[extra],
        output_dir=str(folder / "out"),
        hidden_size=32,
        layers="c",
        max_steps=2,
        report_to="none",
    )


def test_an_extra_dataset_adds_the_clips_of_known_words_by_name(options):
    recipe = LandmarkRecipe(options, Accelerator())
    assert torch.bincount(recipe.rows.labels).tolist() == [6, 6, 6, 12]
    assert len(recipe.validation_clips) == 8


def test_a_last_run_takes_in_every_validation_split_twice(options):
    recipe = LandmarkRecipe(dataclasses.replace(options, train_on_validation=True), Accelerator())
    assert torch.bincount(recipe.rows.labels).tolist() == [10, 10, 10, 20]
    assert not recipe.validation_clips


def test_telling_a_clips_origin_earns_the_model_nothing(options):
    """Guessing the only word of the extra dataset is already done for it."""
    recipe = LandmarkRecipe(options, Accelerator())
    recipe.model.config.logit_scale = 0.0

    def loss(rows):
        batch = recipe.batch(rows) | {"mixup": 0.0, "signed": torch.ones(len(rows), dtype=bool)}
        return recipe.loss(recipe.model, batch).item()

    assert loss(range(18, 24)) == pytest.approx(torch.tensor(4.0).log())
    assert loss(range(24, 30)) == pytest.approx(0.26, abs=0.01)  # 6.5 of 8, and smoothing


def test_an_extra_dataset_with_no_known_word_is_refused(options, tmp_path):
    other = dataclasses.replace(options, extra_datasets=[named(tmp_path / "other", ["x", "y"])])
    with pytest.raises(SignscribeError, match="no clip of --dataset's words"):
        LandmarkRecipe(other, Accelerator())


def test_the_card_credits_an_extra_dataset(options, tmp_path):
    landmarks.main(dataclasses.replace(options, output_dir=str(tmp_path)))
    card = (tmp_path / "README.md").read_text()
    assert "on words and More" in card
    assert "Oscar Koller" in card


def test_words_with_more_clips_and_listed_words_are_favoured(options, tmp_path):
    (tmp_path / "listed.txt").write_text("word 0\nword 3\n")
    priors = {"count_prior": 1.0, "frequent_words": str(tmp_path / "listed.txt")}
    recipe = LandmarkRecipe(dataclasses.replace(options, **priors), Accelerator())
    assert recipe.model.config.word_priors == {"word 0": 3, "word 3": 6}
