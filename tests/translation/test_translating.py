import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path

import datasets
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel

from signscribe import Translator
from signscribe.cli import main
from signscribe.clip import Clip
from signscribe.encoder import DEFAULT_MODEL
from signscribe.errors import ModelError
from signscribe.models.translator import TranslatorModel, pad
from signscribe.segmenter import Stretch
from signscribe.translator import SENTENCE_PAUSE, capitalized, divide_at_pauses
from signscribe.windows import Windowing
from tests.app.figures import signing
from tests.made_up import write_video


@pytest.fixture(scope="module")
def translator(sentence_stage, recognizer):
    return Translator.from_pretrained(sentence_stage.output_dir, tracker=recognizer.networks)


def figure(*words, rest=0.5):
    return Clip(None, signing(words, rest)[0])


def a_learned_sentence(stitching):
    rows = datasets.load_dataset(stitching.output_dir)["train"]
    return next(row for row in rows if len(set(row["glosses"])) == 3 and " the " in row["text"])


def test_signs_become_a_sentence(translator, stitching):
    row = a_learned_sentence(stitching)
    (sentence,) = translator.translate(figure(*row["glosses"])).sentences
    assert sentence.text == capitalized(row["text"])
    assert len(sentence.signs) == 3


def test_long_video_is_divided_and_loses_no_sign(translator):
    words = ["you", "want", "water", "mother", "help", "book"] * 2
    sentences = translator.translate(figure(*words)).sentences
    assert sum(len(sentence.signs) for sentence in sentences) == len(words)
    assert max(len(sentence.signs) for sentence in sentences) <= translator.max_embeddings
    paused = translator.translate(figure("you", "book", rest=SENTENCE_PAUSE + 0.5))
    assert len(paused.sentences) == 2


@given(st.lists(st.floats(0, 4), min_size=1, max_size=40), st.integers(1, 6))
def test_division_keeps_every_sign_in_order(pauses, most):
    signs = [Stretch(end - 1, end) for end in itertools.accumulate(p + 1 for p in pauses)]
    parts = divide_at_pauses(signs, lambda part: len(part) <= most)
    assert list(itertools.chain(*parts)) == signs
    for part in parts:
        assert len(part) <= most
        assert all(b.start - a.end < SENTENCE_PAUSE for a, b in itertools.pairwise(part))


@given(st.floats(0, 100), st.floats(0.1, 60), st.floats(0.1, 1))
def test_sliding_windows_cover_the_clip(start, length, stride):
    windows = Windowing("sliding", True, 1, stride).over((start, start + length), [])
    assert (windows[0].start, windows[-1].end) == pytest.approx((start, start + length))
    assert all(b.start - a.start <= stride + 1e-9 for a, b in itertools.pairwise(windows))


def test_no_signing_gives_no_sentence(translator):
    resting = signing(["you"], 3)[0][-30:]
    translation = translator.translate(Clip(None, resting))
    assert translation.text == "" and "Nobody is signing" in str(translation)


@pytest.mark.parametrize("decoding", ["greedy", "beam", "sample"])
def test_a_padded_batch_equals_one_clip_at_a_time(sentence_stage, recognizer, decoding):
    folder = sentence_stage.output_dir
    write = Translator.from_pretrained(folder, tracker=recognizer.networks, decoding=decoding).write
    model = AutoModel.from_pretrained(folder)
    vectors, random = model.projection.vectors.numpy(), np.random.default_rng(0)
    clips = [vectors[random.integers(len(vectors), size=size)] for size in (3, 1, 9, 2, 4, 3)]
    texts = write(clips)
    assert texts == [write([clip])[0] for clip in clips] and len(set(texts)) > 2
    labels = torch.tensor([[4, 5, 1]])
    together = model(**pad(clips), labels=labels.repeat(len(clips), 1)).logits
    alone = torch.cat([model(**pad([clip]), labels=labels).logits for clip in clips])
    torch.testing.assert_close(together, alone, atol=1e-4, rtol=1e-4)


def test_a_merged_adapter_saves_as_a_whole_model(sentence_stage, tmp_path):
    model = TranslatorModel.from_pretrained(sentence_stage.output_dir)
    model.save_pretrained(tmp_path)
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path).state_dict(), model.state_dict())


def test_the_command_goes_on_after_a_bad_file(sentence_stage, tmp_path, capsys):
    room = write_video(tmp_path / "room.mp4", [np.full((64, 64, 3), 90, np.uint8)] * 5)
    videos = [str(tmp_path / "absent.mp4"), str(room)]
    assert main(["translate", *videos, "--json", "--model", sentence_stage.output_dir]) == 1
    absent, empty = map(json.loads, capsys.readouterr().out.splitlines())
    assert "cannot be opened" in absent["error"]
    assert empty == {"file": str(room), "text": "", "reason": "Nobody is in view."}


def test_wrong_and_damaged_models_are_refused_in_one_line(sentence_stage, tmp_path):
    with pytest.raises(ModelError, match="not a translator"):
        Translator.from_pretrained(DEFAULT_MODEL)
    folder = shutil.copytree(sentence_stage.output_dir, tmp_path / "model")
    (folder / "adapter.safetensors").write_bytes(b"cut off")
    with pytest.raises(ModelError, match="no usable adapter"):
        Translator.from_pretrained(folder)
    settings = folder / "encoder" / "signscribe_processor.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"steps": 8}))
    with pytest.raises(ModelError, match="The encoders differ"):
        Translator.from_pretrained(folder)


def test_an_export_translates_alike_without_pytorch(
    sentence_stage, translator, stitching, tmp_path
):
    folder = tmp_path / "export"
    assert main(["export", sentence_stage.output_dir, "--output", str(folder)]) == 0
    words = a_learned_sentence(stitching)["glosses"]
    script = f"""
import sys
from signscribe import Translator
from signscribe.clip import Clip
from tests.app.figures import signing
print(Translator.from_pretrained({str(folder)!r}).translate(Clip(None, signing({words}, 0.5)[0])))
assert not {{"torch", "transformers", "peft"}} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2])
    assert printed.decode().strip() == translator.translate(figure(*words)).text
    with pytest.raises(ModelError, match="only decodes greedily"):
        Translator.from_pretrained(folder, decoding="beam")
