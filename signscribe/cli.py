"""The `signscribe` command."""

import argparse
from collections.abc import Sequence

from signscribe.commands import app, export, recognize, transcribe, translate
from signscribe.errors import plain_errors

COMMANDS = [app, recognize, transcribe, translate, export]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("signscribe", description="ASL video into English.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    parsed = parser.parse_args(arguments)
    with plain_errors():
        return int(parsed.run(parsed))
