import json
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from huggingface_hub import DatasetCard, ModelCard, SpaceCard, constants
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from transformers import PreTrainedTokenizerFast, T5Config

from hub_datasets import folder
from model_cards import space
from model_cards.model import Result, write_model_card
from model_cards.publishing import HubRepo
from model_cards.rendering import as_text
from signscribe.encoder import DEFAULT_MODEL
from signscribe.errors import SignscribeError
from signscribe.models.translator import TranslatorConfig, TranslatorModel
from signscribe.processors import PictureProcessor
from signscribe.translator_settings import EmbeddingSource, fingerprint
from signscribe.windows import Windowing
from tests.builders.hub_server import READ_TOKEN, Repo
from tests.builders.media import files_in, load, word_folders
from tests.builders.test_folder import options_in
from tests.made_up_pictures import random_movinet
from trainers import landmarks

DATASET = Path(__file__).parents[1] / "fixtures" / "dataset-1"


def snippet(card):
    return re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]


def run_python(code, hub, cwd):
    done = subprocess.run(
        [sys.executable, "-c", code], env=hub.environment, cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.fixture
def push(hub, tmp_path):
    word_folders(tmp_path / "videos", {"train/milk": 2, "test/milk": 1})
    return lambda **options: folder.main(options_in(tmp_path, push_to_hub=True, **options))


def test_a_dataset_is_pushed_privately_and_loads_by_id(hub, push, tmp_path):
    hub.repos["dataset", "tester/out"] = repo = Repo(True, {"data/train-old.parquet": b""})
    push()
    assert {n: d for n, d in files_in(tmp_path / "out").items() if n != ".build"} == repo.files
    # The Hub's converted copies are on another host, which is not served here.
    code = "import datasets; datasets.config.USE_PARQUET_EXPORT = False\n"
    code += snippet(repo.files["README.md"].decode())
    code += "print(dataset.num_rows)\n"
    code += "print([r['gloss'] for r in load_dataset('tester/out', streaming=True)['test']])"
    assert run_python(code, hub, tmp_path)[1:] == ["{'train': 2, 'test': 1}", "['milk']"]


def test_a_dataset_is_public_only_when_asked(hub, push):
    push(hub_dataset_id="tester/closed")
    push(hub_dataset_id="tester/open", public=True)
    assert [repo.private for repo in hub.repos.values()] == [True, False]
    with pytest.raises(SignscribeError, match="exists and is public"):
        push(hub_dataset_id="tester/open")


@pytest.mark.parametrize(
    ("token", "message"),
    [("", "hf auth login"), ("wrong", "token is not valid"), (READ_TOKEN, "may not write there")],
)
def test_the_token_is_checked_before_any_work(hub, push, tmp_path, monkeypatch, token, message):
    hub.repos["dataset", "tester/out"] = Repo(True)
    monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(SignscribeError, match=message):
        push(hub_dataset_id="tester/out")
    assert not (tmp_path / "out").exists()


def test_a_hub_that_is_down_gets_one_line(hub, push, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(SignscribeError, match="the Hub cannot be reached"):
            push()


def test_a_failed_push_loses_nothing(hub, push, tmp_path, capsys):
    hub.refuses_commits = True
    with pytest.raises(SignscribeError, match="the same command tries it again"):
        push()
    assert load(tmp_path / "out").num_rows == {"train": 2, "test": 1}
    hub.refuses_commits = False
    push()
    assert "already holds this dataset" in capsys.readouterr().out
    assert len(hub.repos["dataset", "tester/out"].files) == 3


def train(tmp_path):
    paths = {"dataset": str(DATASET), "output_dir": str(tmp_path / "run")}
    sizes = {"max_steps": 2, "eval_steps": 1, "hidden_size": 16, "layers": "c"}
    landmarks.main(landmarks.LandmarkOptions(**paths, **sizes, push_to_hub=True))


def test_a_run_is_pushed_as_it_goes_and_loads_by_id(hub, wlasl_clips, tmp_path):
    train(tmp_path)
    repo = hub.repos["model", "tester/run"]
    (first, during), (last, after) = repo.commits
    assert (first, last, repo.private) == ("Step 1", "End of training", True)
    assert {"checkpoint-1/progress.json", "model.safetensors"} <= set(during)
    assert not any(name.startswith(("checkpoint", "logs", ".")) for name in after)
    for path in (tmp_path, DATASET.parent):
        assert not any(str(path).encode() in data for data in repo.files.values())

    shutil.copy(wlasl_clips("book")[0], tmp_path / "clip.mp4")
    code = snippet(repo.files["README.md"].decode())
    code += "from transformers import AutoModel, AutoProcessor\n"
    code += "for auto in AutoModel, AutoProcessor:\n"
    code += "    for name in 'tester/run', 'run':\n"
    code += "        print(type(auto.from_pretrained(name)).__name__)"
    lines = run_python(code, hub, tmp_path)
    assert sorted(line.split()[0] for line in lines[:2]) == ["milk", "tea"]
    assert lines[2:] == ["LandmarkModel"] * 2 + ["LandmarkProcessor"] * 2


def test_a_translators_snippet_runs_and_the_other_classes_load_by_id(hub, wlasl_clips, tmp_path):
    random_movinet().save_pretrained(tmp_path / "movinet")
    PictureProcessor(4, 32).save_pretrained(tmp_path / "movinet")
    shutil.copy(wlasl_clips("book")[0], tmp_path / "clip.mp4")
    encoder = json.loads((DEFAULT_MODEL / "config.json").read_text())
    width = encoder["members"] * encoder["hidden_size"]
    source = EmbeddingSource(None, fingerprint(DEFAULT_MODEL), Windowing())
    t5 = T5Config(vocab_size=3, d_model=8, d_ff=8, num_layers=1, decoder_start_token_id=0)
    config = TranslatorConfig(t5, embedding_size=width, max_tokens=2, source=source.to_dict())
    TranslatorModel(config).save_pretrained(tmp_path / "t5")
    words = Tokenizer(WordLevel({"hello": 0, "there": 1, "you": 2}))
    PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(tmp_path / "t5")
    write_model_card(tmp_path / "t5", "sentences", str(DATASET), [], hub_id="tester/t5")
    for name in ("movinet", "t5"):
        HubRepo.prepare(name, "model", private=True).upload(tmp_path / name, "Upload")

    code = snippet((tmp_path / "t5" / "README.md").read_text())
    code += "from transformers import AutoModel, AutoProcessor\n"
    code += "for auto in AutoModel, AutoProcessor:\n"
    code += "    print(type(auto.from_pretrained('tester/movinet')).__name__)\n"
    code += "print(type(AutoModel.from_pretrained('tester/t5')).__name__)"
    sentence, *classes = run_python(code, hub, tmp_path)
    assert sentence.startswith("Hello")
    assert classes == ["MoViNetModel", "PictureProcessor", "TranslatorModel"]


def test_training_outlives_failed_pushes(hub, tmp_path, capsys):
    hub.refuses_commits = True
    with pytest.raises(SignscribeError, match="the same command tries it again"):
        train(tmp_path)
    assert "training goes on" in capsys.readouterr().err
    weights = (tmp_path / "run" / "model.safetensors").read_bytes()
    hub.refuses_commits = False
    train(tmp_path)
    assert hub.repos["model", "tester/run"].files["model.safetensors"] == weights


def test_the_app_starts_from_exactly_the_files_of_its_space(hub, tmp_path):
    hub.repos["model", "tester/words"] = Repo(True, files_in(DEFAULT_MODEL))
    space.main(space.SpaceOptions(space_id="tester/app", model=["tester/words"]))
    repo = hub.repos["space", "tester/app"]
    card = SpaceCard(repo.files["README.md"].decode()).data
    assert (card.sdk, card.app_file, card.models) == ("gradio", "app.py", ["tester/words"])
    assert (
        len(card["short_description"]) <= 60 and b"-e" not in repo.files["requirements.txt"].split()
    )
    for name, data in repo.files.items():
        (tmp_path / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "space" / name).write_bytes(data)

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    settings = {"GRADIO_SERVER_PORT": str(port), "GRADIO_SERVER_NAME": "127.0.0.1"}
    with (tmp_path / "log").open("w") as log:
        app = subprocess.Popen(
            [sys.executable, "-v", card.app_file],  # -v lists each module's file
            cwd=tmp_path / "space",
            env=hub.environment | repo.variables | settings,
            stdout=log,
            stderr=log,
        )
    try:
        assert "Signscribe" in first_answer(f"http://127.0.0.1:{port}/config", app)
    finally:
        app.kill()
        app.wait()
    loaded = set(re.findall(r"# code object from '?(/[^'\n]+)", (tmp_path / "log").read_text()))
    assert str(tmp_path / "space" / "signscribe" / "cli.py") in loaded
    ours = [Path(file).parents for file in loaded]
    for package in ("signscribe", "hub_datasets", "model_cards", "trainers"):
        assert not any(space.PACKAGE.parent / package in parents for parents in ours)
    assert any((tmp_path / "hf-home").rglob("model.safetensors"))  # the variable chose the model


def first_answer(url, process):
    for _ in range(1200):
        assert process.poll() is None, "the app ended"
        try:
            return urllib.request.urlopen(url).read().decode()
        except OSError:
            time.sleep(0.2)
    pytest.fail("the app never answered")


def test_a_space_refuses_local_models_and_somebody_elses_app(hub, tmp_path):
    with pytest.raises(SignscribeError, match="loads models by Hub id"):
        space.main(space.SpaceOptions(space_id="tester/app", model=[str(tmp_path)]))
    hub.repos["space", "tester/app"] = Repo(True, {"app.py": b"mine"})
    with pytest.raises(SignscribeError, match="holds another app"):
        space.main(space.SpaceOptions(space_id="tester/app"))


def test_a_model_card_has_results_and_credit_but_no_path(tmp_path):
    (tmp_path / "data").mkdir()
    DatasetCard("---\npretty_name: <b>Mine</b>\ntags: [WLASL]\n---\n").save(
        tmp_path / "data" / "README.md"
    )
    settings = {"dataset": str(tmp_path / "data"), "extra": [r"C:\Users\al\more"], "seed": 3}
    results = [Result("test", {"top1": 0.87654}, 258)]
    model = tmp_path / "model"
    write_model_card(
        model, "words", str(tmp_path / "data"), results, settings=settings, base_model=str(tmp_path)
    )
    card = ModelCard.load(model / "README.md")
    (score,) = card.data.eval_results
    assert (score.metric_type, score.metric_value, score.dataset_split) == (
        "accuracy",
        0.8765,
        "test",
    )
    assert "non-commercial" in card.text and "no substitute for an interpreter" in card.text
    assert "<b>" not in card.text and "| seed | 3 |" in card.text
    assert str(tmp_path.parent) not in str(card) and "Users" not in str(card)


@given(st.lists(st.sampled_from([*"<>&[]()`*_|!#\\\n a", "<script>", "http://a.b", "{{ 1 }}"])))
def test_what_users_wrote_stays_text(pieces):
    text = "a" + "".join(pieces) + "a"
    page = MarkdownIt("commonmark").enable("table").parse(f"| h |\n| - |\n| {as_text(text)} |")
    cell = [token for token in page if token.type == "inline"][-1]
    assert [(child.type, child.content) for child in cell.children] == [
        ("text", " ".join(text.split()))
    ]
