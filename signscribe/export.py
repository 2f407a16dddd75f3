"""A checkpoint → a folder with an ONNX graph, which loads like any checkpoint."""

import logging
import os
import shutil
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from signscribe.clip import Clip
from signscribe.errors import ModelError
from signscribe.exported import GRAPH_FILE, Graph
from signscribe.landmarks import POINT_COUNT, SHOULDERS, Landmarks
from signscribe.models.loading import load_encoder
from signscribe.models.output import relative_error
from signscribe.video import Frame

# The most that an output may differ from PyTorch's, as a share of its spread.
TOLERANCE = {"fp32": 1e-3, "int8": 0.1}
INT8_BLOCK = 64  # weights that share one scale


def export_encoder(source: Path, folder: Path, int8: bool = False) -> float:
    """Fill `folder`, and return how far the export's outputs are from PyTorch's."""
    model, processor = load_encoder(source)
    folder.mkdir(parents=True, exist_ok=True)
    traced, checked = (
        processor.stack([processor(_made_up_clip(seed)) for seed in seeds])
        for seeds in [(0, 1), (2, 3, 4)]
    )
    axes = {name: {0: "clips"} for name in traced}
    write_graph(model, traced, axes, ["embeddings", "logits"], folder / GRAPH_FILE, int8)
    processor.save_pretrained(folder)
    for name in ("config.json", "README.md"):
        if (source / name).is_file():
            shutil.copyfile(source / name, folder / name)
    return check_graph(model, checked, folder / GRAPH_FILE, int8)


def write_graph(
    model: torch.nn.Module,
    inputs: Mapping[str, np.ndarray],
    free_axes: Mapping[str, Any],
    outputs: Sequence[str],
    path: Path,
    int8: bool,
) -> None:
    """`free_axes` names, for each input, the axes whose length may vary."""
    for noisy in ("torch.onnx", "onnxscript", "onnx_ir", "onnxruntime.quantization"):
        logging.getLogger(noisy).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            model.eval(),
            kwargs=_tensors(inputs),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=dict(free_axes),
            verbose=False,
        )
    assert program is not None
    graph = _quantized(program.model) if int8 else program.model_proto
    # The exporter's notes hold paths of this machine.
    for part in (graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.initializer):
        part.ClearField("metadata_props")
    graph.graph.ClearField("value_info")
    onnx.save(graph, os.fspath(path))


def check_graph(
    model: torch.nn.Module, inputs: Mapping[str, np.ndarray], path: Path, int8: bool
) -> float:
    """The `relative_error` of the output that is furthest from PyTorch's."""
    with torch.inference_mode():
        result = model(**_tensors(inputs))
    expected = result.values() if isinstance(result, dict) else result
    error = max(
        relative_error(torch.from_numpy(ours), theirs)
        for ours, theirs in zip(Graph(path)(inputs), expected, strict=True)
    )
    kind = "int8" if int8 else "fp32"
    if not error <= TOLERANCE[kind]:
        raise ModelError(
            f"The {kind} export differs from PyTorch by {error:.1%}, so it is not kept"
        )
    return error


def _quantized(model: Any) -> onnx.ModelProto:
    """Scales belong to blocks of one row, so a clip's answer never depends on its batch."""
    import onnx_ir
    from onnxruntime.quantization import matmul_nbits_quantizer as nbits
    from onnxscript import optimizer

    # Only constant weights are quantised, so transposes and norms of weights are folded first.
    optimizer.optimize(model, input_size_limit=1 << 26, output_size_limit=1 << 26)
    settings = nbits.DefaultWeightOnlyQuantConfig(
        block_size=INT8_BLOCK, is_symmetric=True, accuracy_level=4, bits=8
    )
    quantizer = nbits.MatMulNBitsQuantizer(onnx_ir.to_proto(model), bits=8, algo_config=settings)
    quantizer.process()
    return quantizer.model.model


def _tensors(inputs: Mapping[str, np.ndarray]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in inputs.items()}


def _made_up_clip(seed: int) -> Clip:
    """Random pictures and points, which every processor can read."""
    random, times = np.random.default_rng(seed), np.linspace(0, 1, 8)
    frames = [Frame(time, random.integers(0, 256, (96, 96, 3), np.uint8)) for time in times]
    points = random.normal(0.5, 0.05, (len(times), POINT_COUNT, 3))
    points[:, SHOULDERS] = [[0.7, 0.5, 0], [0.3, 0.5, 0]]
    return Clip(frames, Landmarks.stack(list(times), list(points)))
