"""A translator's checkpoint: a whole model, or a projection and an adapter for a named T5.

Training makes the adapter with `peft`. Loading merges it, so inference needs no `peft`.
"""

import os
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer, PreTrainedTokenizerBase, T5ForConditionalGeneration

from signscribe.errors import ModelError
from signscribe.hub import PYTORCH_FILES, resolve
from signscribe.models.loading import load_weights
from signscribe.models.translator import TranslatorConfig, TranslatorModel

ADAPTER_FILE = "adapter.safetensors"
DOWN, UP = ".lora_A.default.weight", ".lora_B.default.weight"  # as peft names a layer's pair
WORD_MATRICES = ("projection.vectors", "projection.linear.weight")


def load_t5(name: str) -> T5ForConditionalGeneration:
    return load_weights(T5ForConditionalGeneration, resolve(name, PYTORCH_FILES))


def load_tokenizer(name: str | Path) -> PreTrainedTokenizerBase:
    try:
        return AutoTokenizer.from_pretrained(resolve(name, PYTORCH_FILES), trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} has no tokenizer that can be read") from error


def adapter_weights(model: TranslatorModel) -> dict[str, torch.Tensor]:
    return {
        name: weight
        for name, weight in model.state_dict().items()
        if name.startswith("projection.") or name.endswith((DOWN, UP))
    }


def save_adapter(model: TranslatorModel, folder: Path) -> None:
    model.config.save_pretrained(folder)
    halved = {
        name: (weight.half() if weight.is_floating_point() else weight).contiguous()
        for name, weight in adapter_weights(model).items()
    }
    if model.config.words:  # they grow with the encoder's width, and only say what is near what
        halved |= {name: halved[name].to(torch.float8_e4m3fn) for name in WORD_MATRICES}
    save_file(halved, folder / ADAPTER_FILE)


def read_adapter(folder: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(folder / ADAPTER_FILE)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{folder} holds no usable {ADAPTER_FILE}: {error}") from error


@torch.no_grad()
def load_adapted(name: str | os.PathLike[str]) -> TranslatorModel:
    folder = resolve(name)
    config, weights = TranslatorConfig.from_pretrained(folder), read_adapter(folder)
    model = TranslatorModel(config, load_t5(config.t5_name))
    try:
        for layer in [key.removesuffix(DOWN) for key in weights if key.endswith(DOWN)]:
            change = weights.pop(layer + UP).float() @ weights.pop(layer + DOWN).float()
            model.get_parameter(f"{layer}.weight").add_(change, alpha=config.lora_scale)
        model.projection.load_state_dict({k.partition(".")[2]: v for k, v in weights.items()})
    except (KeyError, AttributeError, RuntimeError) as error:
        raise ModelError(f"{folder / ADAPTER_FILE} does not fit {config.t5_name}") from error
    config.lora_rank = 0  # it is a whole model now, and would be saved as one
    return model.eval()


def load_translator(folder: Path) -> tuple[TranslatorModel, PreTrainedTokenizerBase]:
    """Either kind of checkpoint."""
    config = TranslatorConfig.from_pretrained(folder)
    if config.lora_rank:
        return load_adapted(folder), load_tokenizer(config.t5_name)
    return load_weights(TranslatorModel, folder), load_tokenizer(folder)
