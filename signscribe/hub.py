"""A folder or a Hub id → a folder on this machine."""

import json
import os
from pathlib import Path
from typing import Any

from signscribe.errors import ModelError

# Data only: no pickle and no code is ever fetched.
PYTORCH_FILES = ["*.json", "*.safetensors", "*.model"]
MODEL_FILES = [*PYTORCH_FILES, "*.onnx", "*.md", "*.tflite"]
TRAINING_STATE = ["checkpoint-*/*"]


def resolve(name: str | os.PathLike[str], files: list[str] = MODEL_FILES) -> Path:
    """The folder of that name if there is one, else the cached download of that Hub repo."""
    if Path(name).is_dir():
        return Path(name)

    import huggingface_hub  # slow to import, and the default model does not need it

    try:
        return Path(
            huggingface_hub.snapshot_download(
                str(name), allow_patterns=files, ignore_patterns=TRAINING_STATE
            )
        )
    except huggingface_hub.errors.LocalEntryNotFoundError as error:
        raise ModelError(
            f"{name} is not a folder, and the Hub cannot be reached to download it"
        ) from error
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{name} is neither a folder nor a model that you can read on the Hub"
        ) from error


def read_json(path: Path) -> dict[str, Any]:
    """One of a checkpoint's settings files."""
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError as error:
        raise ModelError(f"{path.parent} is not a model: it has no {path.name}") from error
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error
