"""What a translator's checkpoint says about itself, read without PyTorch."""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any, Literal, Self

from signscribe.encoder import Encoder
from signscribe.errors import ModelError
from signscribe.hub import read_json
from signscribe.processors.base import PROCESSOR_FILE
from signscribe.windows import Windowing

MODEL_TYPE = "signscribe_translator"
ENCODER_FOLDER = "encoder"  # in a checkpoint that carries its encoder
SETTINGS_FILES = (PROCESSOR_FILE, "preprocessor_config.json", "config.json")  # the first counts

Decoding = Literal["greedy", "beam", "sample"]
DECODINGS: dict[str, dict[str, Any]] = {
    "greedy": {"do_sample": False, "num_beams": 1},
    "beam": {"do_sample": False, "num_beams": 4},
    "sample": {"do_sample": True, "temperature": 0.01, "top_k": 50, "top_p": 0.9},
}


def read_config(folder: Path) -> dict[str, Any]:
    config = read_json(folder / "config.json")
    if config.get("model_type") != MODEL_TYPE:
        raise ModelError(f"{folder} holds a {config.get('model_type')} model, not a translator")
    return config


def fingerprint(folder: Path) -> str:
    """The same for two folders only if they hold the same weights and settings."""
    settings = next(folder / name for name in SETTINGS_FILES if (folder / name).is_file())
    digest = hashlib.sha256(json.dumps(read_json(settings), sort_keys=True).encode())
    for path in sorted(folder.glob("*.safetensors")) or sorted(folder.glob("*.onnx")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


@dataclasses.dataclass(frozen=True)
class EmbeddingSource:
    """How embeddings were made. A translator understands no others."""

    encoder: str | None  # a folder or a Hub id; None for the one that ships, or that is carried
    fingerprint: str
    windowing: Windowing

    @classmethod
    def from_dict(cls, stored: Any) -> Self:
        try:
            return cls(stored["encoder"], stored["fingerprint"], Windowing(**stored["windowing"]))
        except (KeyError, TypeError) as error:
            raise ModelError(f"The record of the encoder is damaged: {error!r}") from error

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def load_encoder(self, checkpoint: Path | None = None) -> Encoder:
        """The one that `checkpoint` carries, or else the one that is named."""
        carried = checkpoint / ENCODER_FOLDER if checkpoint else None
        encoder = Encoder.from_pretrained(carried if carried and carried.is_dir() else self.encoder)
        self.require(fingerprint(encoder.folder), str(encoder.folder))
        return encoder

    def require(self, other: str, owner: str) -> None:
        """Refuse another encoder's fingerprint."""
        if other != self.fingerprint:
            raise ModelError(
                f"The encoders differ: {owner} has {other}, where {self.fingerprint} is needed. "
                "A translator reads only the embeddings of the encoder that it was trained on"
            )

    def require_same(self, other: Self, owner: str) -> None:
        """Refuse embeddings that were made in any other way."""
        self.require(other.fingerprint, owner)
        if other.windowing != self.windowing:
            raise ModelError(f"{owner} was embedded with {other.windowing}, not {self.windowing}")
