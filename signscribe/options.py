"""A dataclass of options → flags and a config file, for the builders and the trainers."""

import argparse
import dataclasses
import difflib
import sys
from collections.abc import Callable, Sequence
from typing import Any

import yaml

from signscribe.errors import SignscribeError, plain_errors
from signscribe.files import read_text


def option(default: Any, help: str) -> Any:
    """A dataclass field with the text that `--help` shows."""
    return dataclasses.field(default=default, metadata={"help": help})


def required(help: str) -> Any:
    return dataclasses.field(metadata={"help": help})


def parse_options[Options](
    kind: type[Options], arguments: Sequence[str], about: str = ""
) -> Options:
    """Flags win over the YAML or JSON file that `--config` names."""
    from transformers import HfArgumentParser  # slow, and worker processes never need it

    config_flag = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    config_flag.add_argument("--config", help="a YAML or JSON file of these options")
    config = config_flag.parse_known_args(arguments)[0].config
    parser = HfArgumentParser(kind, parents=[config_flag], description=about)  # type: ignore[arg-type]
    parsed = vars(parser.parse_args([*(_flags_in(config, kind) if config else []), *arguments]))
    return kind(**{name: parsed[name] for name in _names(kind)})


def run[Options](main: Callable[[Options], object], kind: type[Options]) -> None:
    """The whole of a script's `__main__` block."""
    with plain_errors():
        main(parse_options(kind, sys.argv[1:], sys.modules[main.__module__].__doc__ or ""))


def _names(kind: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]


def _flags_in(path: str, kind: type) -> list[str]:
    """A config file as flags, so that one parser checks both."""
    try:
        settings = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        reason = " ".join(str(error).split())
        raise SignscribeError(f"{path} is not valid YAML or JSON: {reason}") from error
    if not isinstance(settings, dict):
        raise SignscribeError(f"{path} must hold lines of the form `option: value`")
    flags = []
    for key, value in settings.items():
        name = str(key).strip().lower()
        if name not in _names(kind):
            nearest = difflib.get_close_matches(name, _names(kind), 1, 0)[0]
            raise SignscribeError(f"{path} has an unknown option {key}: did you mean {nearest}?")
        if value is not None:
            flags += [f"--{name}", *map(str, value if isinstance(value, list) else [value])]
    return flags
