import functools
import http.server
import json
import shutil
import threading

import numpy as np
import pytest
import torch
from playwright.sync_api import sync_playwright

from signscribe import Recognizer
from signscribe.cli import main
from signscribe.clip import Clip
from signscribe.encoder import DEFAULT_MODEL, Encoder
from signscribe.errors import ModelError
from signscribe.export import check_graph
from signscribe.models.loading import load_encoder, load_network
from tests.conftest import ROOT, require
from tests.made_up import signer

CLIPS = [Clip(None, signer(word)) for word in range(5)]
WEB_RUNTIME = ROOT / ".venv" / "node_modules" / "onnxruntime-web" / "dist"
IN_THE_BROWSER = """async ({points, shape}) => {
    const ort = await import("/ort/ort.wasm.min.mjs");
    const session = await ort.InferenceSession.create("/model.onnx");
    const {logits} = await session.run({points: new ort.Tensor("float32", points, shape)});
    return Array.from(logits.data);
}"""


def test_an_export_loads_like_any_checkpoint(tmp_path):
    assert main(["export", str(DEFAULT_MODEL), "--output", str(tmp_path / "out")]) == 0
    exported, (processor, network) = (
        Encoder.from_pretrained(tmp_path / "out"),
        load_network(DEFAULT_MODEL),
    )
    expected = network(processor.stack([processor(clip) for clip in CLIPS]))
    np.testing.assert_allclose(exported(CLIPS).logits, expected.logits, atol=1e-3)
    assert str(ROOT).encode() not in (tmp_path / "out" / "model.onnx").read_bytes()
    with pytest.raises(SystemExit, match="already exists"):
        main(["export", "--output", str(tmp_path / "out")])


def test_the_shipped_graph_is_small_and_matches_the_shipped_weights():
    model, processor = load_encoder(DEFAULT_MODEL)
    graph, inputs = DEFAULT_MODEL / "model.onnx", processor.stack([processor(c) for c in CLIPS])
    assert graph.stat().st_size <= 5e6
    assert check_graph(model, inputs, graph, int8=True) < 0.05
    with torch.no_grad():
        model.words.weight.neg_()
    with pytest.raises(ModelError, match="differs from PyTorch"):
        check_graph(model, inputs, graph, int8=True)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("config.json", {"id2label": {"0": "milk"}}),
        ("config.json", {"id2label": ["milk"]}),
        ("signscribe_processor.json", {"steps": 7}),
    ],
)
def test_files_that_do_not_belong_together_get_one_line(recognizer, tmp_path, name, change):
    file = shutil.copytree(DEFAULT_MODEL, tmp_path / "mixed") / name
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(ModelError, match=r"^.*mixed.*(damaged|cannot be run).*\Z"):
        Recognizer(Encoder.from_pretrained(file.parent), recognizer.networks).recognize(
            CLIPS[0], [0]
        )


def test_a_batch_gives_the_same_as_one_clip_at_a_time(recognizer):
    alone = [recognizer.encoder([clip]).logits[0] for clip in CLIPS]
    np.testing.assert_allclose(recognizer.encoder(CLIPS).logits, alone, atol=0.05)


def test_a_browser_gives_the_same_answer(recognizer, chromium, tmp_path):
    require(WEB_RUNTIME.is_dir(), "needs: npm install --prefix .venv onnxruntime-web")
    (tmp_path / "ort").symlink_to(WEB_RUNTIME)
    shutil.copy(DEFAULT_MODEL / "model.onnx", tmp_path)
    points = np.stack([recognizer.encoder.processor(clip)["points"] for clip in CLIPS])
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        sync_playwright() as driver,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}")
        flat = page.evaluate(
            IN_THE_BROWSER, {"points": points.ravel().tolist(), "shape": list(points.shape)}
        )
        server.shutdown()
    logits, expected = np.reshape(flat, (len(CLIPS), -1)), recognizer.encoder(CLIPS).logits
    np.testing.assert_allclose(logits, expected, atol=0.25)
    assert logits.argmax(axis=1).tolist() == expected.argmax(axis=1).tolist()
