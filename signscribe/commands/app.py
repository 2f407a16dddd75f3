"""Start the app: recognise, watch live, caption, look up, practise and teach signs."""

import os
import signal
from argparse import ArgumentParser, Namespace

from signscribe.commands import common


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        action="append",
        help="a folder or Hub id, repeated to offer several; "
        "default: $SIGNSCRIBE_MODEL (comma-separated), or the model that ships",
    )
    parser.add_argument(
        "--translator",
        default=os.environ.get("SIGNSCRIBE_TRANSLATOR"),
        help="a folder or Hub id; default: $SIGNSCRIBE_TRANSLATOR, or the one that ships",
    )
    common.add_tracker_argument(parser)
    parser.add_argument("--host", help="default: $GRADIO_SERVER_NAME, or this machine only")
    parser.add_argument("--port", type=int, help="default: $GRADIO_SERVER_PORT, or 7860 upwards")
    parser.add_argument("--open", action="store_true", help="open the app in the browser")


def run(flags: Namespace) -> int:
    from signscribe.ui.app import serve
    from signscribe.ui.models import Models

    names = flags.model or os.environ.get("SIGNSCRIBE_MODEL", "").split(",")
    names = [name.strip() for name in names if name.strip()]
    models = Models.load(names, flags.tracker, flags.translator)
    # As on Ctrl-C, so that a stopped container also deletes what was being uploaded.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    serve(models, host=flags.host, port=flags.port, open_browser=flags.open)
    return 0
