"""Write a model as ONNX, and check it against PyTorch."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from signscribe.encoder import DEFAULT_MODEL
from signscribe.errors import SignscribeError
from signscribe.files import replacing
from signscribe.hub import read_json, resolve
from signscribe.translator_settings import MODEL_TYPE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        metavar="MODEL",
        help="a folder or Hub id; default: the model that ships",
    )
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="a new folder")
    parser.add_argument("--int8", action="store_true", help="store and multiply weights as int8")


def run(flags: Namespace) -> int:
    if flags.output.is_file() or any(flags.output.glob("*")):
        raise SignscribeError(f"{flags.output} already exists: choose a new folder")
    source = resolve(DEFAULT_MODEL if flags.model in (None, "default") else flags.model)

    from signscribe.export import export_encoder
    from signscribe.translator_export import export_translator

    translates = read_json(source / "config.json").get("model_type") == MODEL_TYPE
    with replacing(flags.output) as draft:
        error = (export_translator if translates else export_encoder)(source, draft, flags.int8)
    size = sum(file.stat().st_size for file in flags.output.rglob("*.onnx"))
    print(f"Wrote {flags.output}: {size / 1e6:.1f} MB, within {error:.3%} of PyTorch")
    return 0
