"""Embeddings → text, with a translator's checkpoint or with its ONNX export."""

import functools
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from signscribe.errors import ModelError, SignscribeError
from signscribe.exported import Graph
from signscribe.files import cache_dir, replacing
from signscribe.translator_settings import DECODINGS, Decoding, fingerprint, read_config

DEFAULT_TRANSLATOR = Path(__file__).parent / "pretrained" / "translator"
READ_GRAPH, WRITE_GRAPH, TOKENIZER_FILE = "read.onnx", "write.onnx", "tokenizer.json"
EXPORT_VERSION = 1  # raise it when the graphs' inputs or outputs change

Writer = Callable[[Sequence[np.ndarray]], list[str]]

_exporting = threading.Lock()


def load_writer(folder: Path | None, decoding: Decoding = "greedy") -> Writer:
    """Without a folder the translator that ships, which decodes greedily as int8 ONNX."""
    if decoding not in DECODINGS:
        raise SignscribeError(f"decoding must be one of {', '.join(DECODINGS)}, not {decoding}")
    folder = folder or (_shipped_export() if decoding == "greedy" else DEFAULT_TRANSLATOR)
    if (folder / READ_GRAPH).is_file():
        if decoding != "greedy":
            raise ModelError(f"{folder} is an export, which only decodes greedily")
        return ExportedWriter(folder)

    from signscribe.models.loading import best_device  # imports PyTorch
    from signscribe.models.translator_loading import load_translator

    model, tokenizer = load_translator(folder)
    return functools.partial(model.to(best_device()).write, tokenizer=tokenizer, decoding=decoding)  # type: ignore[arg-type]


class ExportedWriter:
    """One graph reads a sentence's signs, and the other writes a token at a time."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        config = read_config(folder)
        self._t5, self._max_tokens = config["t5_config"], config["max_tokens"]
        self._read, self._write = Graph(folder / READ_GRAPH), Graph(folder / WRITE_GRAPH)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        except Exception as error:  # it raises nothing narrower
            raise ModelError(f"{folder / TOKENIZER_FILE} cannot be read: {error}") from error

    def __call__(self, clips: Sequence[np.ndarray]) -> list[str]:
        return self._tokenizer.decode_batch([self._tokens(clip) for clip in clips])

    def _tokens(self, embeddings: np.ndarray) -> list[int]:
        (signs,) = self._read({"embeddings": embeddings[None].astype(np.float32)})
        tokens, written = [self._t5["decoder_start_token_id"]], signs[:, :, :, :0]
        while len(tokens) <= self._max_tokens and tokens[-1] != self._t5["eos_token_id"]:
            token = np.array([tokens[-1:]], np.int64)
            logits, written = self._write({"token": token, "signs": signs, "written": written})
            tokens.append(int(logits.argmax()))
        return tokens


def _shipped_export() -> Path:
    """Made on first use, since T5's weights are not ours to ship."""
    name = f"translator-{EXPORT_VERSION}-{fingerprint(DEFAULT_TRANSLATOR)}"
    folder = cache_dir() / name
    with _exporting:
        if not folder.is_dir():
            from signscribe.translator_export import export_writer

            with replacing(folder) as draft:
                export_writer(DEFAULT_TRANSLATOR, draft, int8=True)
    return folder
