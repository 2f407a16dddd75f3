"""A checkpoint's folder → its PyTorch model and processor."""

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
from signscribe.processors.base import Inputs, Processor

ENCODERS: dict[str, type[PreTrainedModel]] = {"signscribe_landmarks": LandmarkModel}


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def load_weights(kind: Any, folder: Path, **settings: Any) -> Any:
    """From safetensors only, and whole: `transformers` would fill a gap with random values."""
    try:
        model, report = kind.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **settings
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).splitlines()[0]
        raise ModelError(f"{folder} holds no usable safetensors weights: {reason}") from error
    if missing := sorted(report["missing_keys"]):
        raise ModelError(f"{folder} lacks {len(missing)} weights, such as {missing[0]}")
    return model


def load_encoder(folder: Path) -> tuple[PreTrainedModel, Processor]:
    kind = read_json(folder / "config.json").get("model_type")
    if kind not in ENCODERS:
        raise ModelError(f"{folder} holds a {kind} model, which does not recognise signs")
    return load_weights(ENCODERS[kind], folder), Processor.from_pretrained(folder)


def load_network(folder: Path) -> tuple[Processor, Callable[[Inputs], Encoding]]:
    model, processor = load_encoder(folder)
    device = best_device()
    torch.nn.Module.to(model, device)

    @torch.inference_mode()
    def network(inputs: Inputs) -> Encoding:
        output = model(**{name: torch.from_numpy(x).to(device) for name, x in inputs.items()})
        return Encoding(output.embeddings.cpu().numpy(), output.logits.cpu().numpy())

    return processor, network
