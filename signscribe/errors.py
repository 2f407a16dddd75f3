"""Faults in what the user gave or has. Each message is one line that names the cause."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class SignscribeError(Exception):
    """Interfaces show this message in place of a traceback."""


class VideoError(SignscribeError):
    """A file cannot be read as video, or is past a limit."""


class ModelError(SignscribeError):
    """A model cannot be found, fetched or loaded."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a command with one line for a fault that is not ours, such as a full disk."""
    try:
        yield
    except (SignscribeError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
