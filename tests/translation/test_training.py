import dataclasses
import json
from pathlib import Path
from unittest.mock import Mock

import datasets
import numpy as np
import pytest
import sacrebleu
import torch
from accelerate import Accelerator
from safetensors.torch import load_file

from signscribe import Translator
from signscribe.clip import Clip
from signscribe.errors import SignscribeError
from signscribe.options import parse_options
from signscribe.processors import PictureProcessor
from tests.app.figures import signing
from tests.conftest import ROOT
from tests.killing import survives_kills, trained_files
from tests.made_up_pictures import (
    drawn,
    random_movinet,
    stock_videomae,
    video_row,
    write_video,
    write_words,
)
from tests.translation.conftest import QUICK, embedded, trained, write_t5
from tests.workers import assert_workers_agree
from trainers import data_curve, embed, translator
from trainers.report import write_report
from trainers.report_options import ReportOptions
from trainers.sentence_metrics import Overlap, Similarity
from trainers.translator_options import TranslatorOptions


def rows_of(folder):
    return {name: split.to_list() for name, split in datasets.load_dataset(str(folder)).items()}


def flags_of(options, tmp_path):
    (tmp_path / "options.json").write_text(json.dumps(dataclasses.asdict(options)))
    return ["--config", str(tmp_path / "options.json")]


def last_adapter(options):
    """The state holds the last weights whichever step scored best."""
    state = Path(options.output_dir) / f"checkpoint-{options.max_steps}" / "state"
    return load_file(state / "model.safetensors")


@pytest.fixture(scope="module")
def many_words(word_dataset, place):
    rows = datasets.load_dataset(word_dataset)["train"].remove_columns("label").to_list() * 20
    dataset = write_words(place / "many", train=rows, validation=rows[:1])
    return dataset, rows_of(embedded(dataset, place / "many-embedded"))


@pytest.fixture(scope="module")
def short_run(sentence_stage, place):
    settings = {"max_steps": 12, "eval_steps": 3, "learning_rate": 1e-3, "embedding_noise": 0.5}
    batches = {"per_device_train_batch_size": 4, "gradient_accumulation_steps": 2}
    return trained(sentence_stage, place / "short", dropout_rate=0.1, **settings, **batches)


def test_the_word_stage_matches_its_encoder(word_stage):
    report = json.loads((Path(word_stage.output_dir) / "report-validation.json").read_text())
    assert report["metrics"]["accuracy"] == 1
    assert "translation" in (Path(word_stage.output_dir) / "README.md").read_text()


def test_two_processes_embed_as_one_does(many_words, tmp_path, two_processes):
    two_processes("trainers/embed.py", "--dataset", many_words[0], "--output_dir", tmp_path / "two")
    assert rows_of(tmp_path / "two") == many_words[1]


def test_killed_embedding_ends_the_same(many_words, tmp_path):
    def options_for(out):
        return embed.EmbedOptions(dataset=many_words[0], output_dir=str(out))

    survives_kills(embed.main, options_for, tmp_path, 4)


def test_embedding_goes_on_from_its_finished_parts(many_words, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(embed, "read_parts", Mock(side_effect=KeyboardInterrupt))
        embedded(many_words[0], tmp_path)
    monkeypatch.setattr(embed, "embed_parts", lambda *_: pytest.fail("a part was made twice"))
    assert rows_of(embedded(many_words[0], tmp_path)) == many_words[1]


def test_two_processes_train_as_one_that_accumulates(short_run, tmp_path, two_processes):
    changes = {"output_dir": str(tmp_path / "two"), "gradient_accumulation_steps": 1}
    options = dataclasses.replace(short_run, **changes)
    two_processes("trainers/translator.py", *flags_of(options, tmp_path))
    torch.testing.assert_close(last_adapter(options), last_adapter(short_run), atol=1e-3, rtol=0)
    report = json.loads((tmp_path / "two" / "report-validation.json").read_text())
    assert report["metrics"]["clips"] == 3


def test_a_worker_process_loads_the_same_batches(short_run):
    assert_workers_agree(translator.TranslatorRecipe(short_run, Accelerator()))


def test_killed_training_resumes_to_the_same_weights(short_run, tmp_path):
    def options_for(out):
        return dataclasses.replace(short_run, output_dir=str(out))

    survives_kills(translator.main, options_for, tmp_path, 4, trained_files)


@pytest.mark.parametrize("kind", ["landmarks", "videomae", "movinet"])
def test_each_encoder_goes_from_embedding_to_translating(kind, recognizer, tmp_path):
    """As the published recipe: every step of sliding windows, a linear projection, all of T5."""
    words, encoder = ["book", "mother"], tmp_path / "encoder"
    labels = {"id2label": dict(enumerate(words)), "label2id": {w: n for n, w in enumerate(words)}}
    if kind == "videomae":
        stock_videomae(encoder, **labels)
    elif kind == "movinet":
        random_movinet(**labels).save_pretrained(encoder)
        PictureProcessor(4, 32).save_pretrained(encoder)
    clips, rows = [], []
    for word, colour in zip(words, [(250, 40, 40), (40, 40, 250)], strict=True):
        landmarks = signing([word], 0)[0]
        images = [frame.image // 2 + np.uint8(colour) // 2 for frame in drawn(landmarks)]
        path = write_video(tmp_path / f"{word}.mp4", images, fps=15)
        clips.append(Clip(path, landmarks))
        rows.append(video_row(path, word) | {"landmarks": landmarks.to_dict()})
    dataset = embedded(
        write_words(tmp_path / "words", train=rows),
        tmp_path / "embedded",
        model=None if kind == "landmarks" else str(encoder),
        windows="sliding",
        pooled=False,
    )
    flan = write_t5(tmp_path / "flan", feed_forward_proj="gated-gelu", tie_word_embeddings=False)
    options = TranslatorOptions(dataset=dataset, output_dir="", model_name_or_path=flan, **QUICK)
    settings = {"max_steps": 40, "eval_steps": 40, "learning_rate": 3e-3}
    trained(options, tmp_path / "model", gradient_checkpointing=True, **settings)
    if encoder.exists():
        encoder.rename(tmp_path / "gone")  # the checkpoint carries it
    loaded = Translator.from_pretrained(tmp_path / "model", tracker=recognizer.networks)
    assert [loaded.translate(clip).text for clip in clips] == ["Book", "Mother"]


def test_embeddings_of_another_encoder_or_windowing_are_refused(word_stage, word_dataset, tmp_path):
    def report(dataset):
        model, output = word_stage.output_dir, str(tmp_path / "report")
        write_report(ReportOptions(model=model, dataset=dataset, output_dir=output))

    with pytest.raises(SignscribeError, match="was embedded with"):
        report(embedded(word_dataset, tmp_path / "sliding", windows="sliding"))
    for name, split in datasets.load_dataset(word_stage.dataset).items():
        record = json.loads(split[0]["embedding_source"]) | {"fingerprint": "0" * 16}
        changed = split.map(lambda _, record=record: {"embedding_source": json.dumps(record)})
        changed.to_parquet(tmp_path / "other" / "data" / f"{name}.parquet")
    with pytest.raises(SignscribeError, match="The encoders differ"):
        report(str(tmp_path / "other"))
    with pytest.raises(SignscribeError, match="The encoders differ"):
        changes = {"dataset": str(tmp_path / "other"), "model_name_or_path": word_stage.output_dir}
        trained(word_stage, tmp_path / "next", **changes)


def test_a_report_embeds_a_plain_dataset_and_keeps_text_as_text(
    sentence_stage, stitching, tmp_path
):
    split = datasets.load_dataset(stitching.output_dir)["test"]
    marked = split.map(lambda row: {"text": f"<img src=x> {row['text']}"})
    marked.to_parquet(tmp_path / "marked" / "data" / "test.parquet")
    options = ReportOptions(
        model=sentence_stage.output_dir,
        dataset=str(tmp_path / "marked"),
        output_dir=str(tmp_path),
        similarity_model="none",
    )
    report = write_report(options)
    assert all(row["text"] and row["joined"] for row in report["predictions"])
    page = options.path("html").read_text()
    assert "&lt;img src=x&gt;" in page and "<img src=x>" not in page
    assert "Shuffled BLEU" in page and "tok:13a" in page


def test_bleu_is_sacrebleus_and_its_control_matches_no_video():
    truths = ["the cat sat on a mat.", "we want more milk today.", "where is your red ball?"]
    texts = ["The cat sat on the mat.", *truths[1:]]
    scores = Overlap.of(texts, truths)
    assert scores["bleu"] == sacrebleu.corpus_bleu(texts, [truths], lowercase=True).score
    assert (
        scores["accuracy"] == pytest.approx(2 / 3) and scores["shuffled_bleu"] < 5 < scores["bleu"]
    )


def test_a_synonym_is_nearer_than_another_word():
    same, synonym, other, empty = Similarity.of(["mother", "mom", "tractor", ""], ["mother"] * 4)[
        "cosines"
    ]
    assert same == pytest.approx(1, abs=1e-4) and synonym > 0.7 > other and empty == 0


def test_the_curve_trains_on_growing_subsets(word_stage, tmp_path):
    changes = {"output_dir": str(tmp_path), "size_step": 10}
    data_curve.main(data_curve.CurveOptions(**dataclasses.asdict(word_stage) | changes))
    points = json.loads((tmp_path / "curve.json").read_text())
    assert [point["train_rows"] for point in points] == [10, 14]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("stage", "expected"),
    [("words", (265, 32, 1e-4, 50, 15)), ("sentences", (320, 24, 5e-4, 600, 10))],
)
def test_the_configs_hold_the_published_settings(stage, expected):
    config = ROOT / "trainers" / "configs" / f"translator_{stage}.yaml"
    flags = ["--config", str(config), "--dataset", "d", "--output_dir", "o"]
    options = parse_options(TranslatorOptions, flags)
    names = "max_embeddings per_device_train_batch_size learning_rate warmup_steps num_train_epochs"
    assert tuple(getattr(options, name) for name in names.split()) == expected
    assert options.model_name_or_path == "google-t5/t5-base"
