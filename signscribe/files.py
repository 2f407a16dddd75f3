"""Reading the text files that users bring, and writing files so that none is left half done."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from signscribe.errors import SignscribeError

PARTIAL = ".partial-"  # starts the name of what is being written, or was when its writer was killed


def cache_dir() -> Path:
    return Path(os.environ.get("SIGNSCRIBE_CACHE") or platformdirs.user_cache_dir("signscribe"))


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SignscribeError(f"{path} cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SignscribeError(f"{path} is not UTF-8 text: save it as UTF-8") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write a file or folder at the path yielded. It becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=PARTIAL) as scratch:
        draft = Path(scratch) / path.name
        yield draft
        if draft.is_dir() and path.is_dir():
            shutil.move(path, Path(scratch) / f"{path.name}.old")
        draft.replace(path)


def refuse_existing(path: Path, flag: str = "--overwrite") -> None:
    if path.is_file() or any(not entry.name.startswith(PARTIAL) for entry in path.glob("*")):
        raise SignscribeError(f"{path} already exists: choose another name, or pass {flag}")
