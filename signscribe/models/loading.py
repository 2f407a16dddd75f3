"""A checkpoint's folder → its PyTorch model and processor."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PreTrainedModel

from signscribe.encoder import Encoding
from signscribe.errors import ModelError
from signscribe.hub import read_json
from signscribe.models.landmarks import LandmarkModel
from signscribe.models.movinet import MoViNetModel
from signscribe.models.videomae import VideoMAEForVideoClassification, read_stock_processor
from signscribe.processors.base import PROCESSOR_FILE, Inputs, Processor

ENCODERS: dict[str, type[PreTrainedModel]] = {
    "signscribe_landmarks": LandmarkModel,
    "signscribe_movinet": MoViNetModel,
    "videomae": VideoMAEForVideoClassification,
}
LARGE_MODEL = 20_000_000  # parameters; a smaller model is quick anyway


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def cpu_has_bf16() -> bool:
    """Whether it multiplies bf16 natively. Other CPUs emulate it, slowly."""
    abilities = torch.cpu.get_capabilities()
    return bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))


def take_shortcuts(model: VideoMAEForVideoClassification) -> None:
    """A checkpoint's own validation decides on merging. Without one, a slow model gets a trial."""
    slow = model.device.type == "cpu" and model.num_parameters() >= LARGE_MODEL
    model.merge_still_patches(getattr(model.config, "skip_still_patches", None if slow else False))
    if slow and cpu_has_bf16():
        torch.nn.Module.to(model.videomae, torch.bfloat16)


def load_weights(kind: Any, folder: Path, may_lack: tuple[str, ...] = (), **settings: Any) -> Any:
    """From safetensors only, and whole: `transformers` would fill a gap with random values.

    `may_lack` holds the prefixes of weights that are about to be trained anyway.
    """
    try:
        model, report = kind.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **settings
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).splitlines()[0]
        raise ModelError(f"{folder} holds no usable safetensors weights: {reason}") from error
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(may_lack)):
        raise ModelError(f"{folder} lacks {len(missing)} weights, such as {missing[0]}")
    return model


def load_encoder(folder: Path) -> tuple[PreTrainedModel, Processor]:
    kind = read_json(folder / "config.json").get("model_type")
    if kind not in ENCODERS:
        raise ModelError(f"{folder} holds a {kind} model, which does not recognise signs")
    model = load_weights(ENCODERS[kind], folder)
    return model, load_processor(model, folder)


def load_processor(model: PreTrainedModel, folder: Path) -> Processor:
    if isinstance(model, VideoMAEForVideoClassification) and not (folder / PROCESSOR_FILE).exists():
        return read_stock_processor(model.config, folder)
    return Processor.from_pretrained(folder)


def load_network(folder: Path) -> tuple[Processor, Callable[[Inputs], Encoding]]:
    model, processor = load_encoder(folder)
    device = best_device()
    torch.nn.Module.to(model, device)
    if isinstance(model, VideoMAEForVideoClassification) and not os.environ.get("SIGNSCRIBE_EXACT"):
        take_shortcuts(model)

    @torch.inference_mode()
    def network(inputs: Inputs) -> Encoding:
        output = model(**{name: torch.from_numpy(x).to(device) for name, x in inputs.items()})
        return Encoding(output.embeddings.cpu().numpy(), output.logits.cpu().numpy())

    return processor, network
