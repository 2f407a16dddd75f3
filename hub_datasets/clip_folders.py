"""A finished dataset of words → `<split>/<gloss>/` folders of copies."""

import re
from pathlib import Path
from urllib.parse import quote

import pyarrow.parquet as pq

from hub_datasets.writer import DATA
from signscribe.errors import SignscribeError
from signscribe.files import refuse_existing

MARK = ".signscribe-clips"

# What would steer a path or hide a file, and what Windows forbids in a name.
UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^\.|[. ]$')
MAX_NAME_BYTES = 200


def safe_name(text: str) -> str:
    """`urllib.parse.unquote` gives the text back."""
    return UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", text) or quote(" ")


def check_clips_dir(folder: Path, dataset: Path, overwrite: bool) -> None:
    """Only a folder that this module made is written to again, so no original is ever replaced."""
    if folder.resolve().is_relative_to(dataset.resolve()):
        raise SignscribeError("--clips_dir must lie outside --output_dir")
    if not (folder / MARK).is_file():
        if folder.is_file() or any(folder.glob("*")):
            raise SignscribeError(f"{folder} is not empty: choose another --clips_dir")
    elif not overwrite and (folder / MARK).read_text() not in ("", dataset.resolve().name):
        refuse_existing(folder)


def write_clip_folders(dataset: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARK).write_text(dataset.resolve().name)
    for shard in sorted((dataset / DATA).glob("*.parquet")):
        for batch in pq.ParquetFile(shard).iter_batches(16, columns=["video", "gloss"]):
            for row in batch.to_pylist():
                if row["video"]:
                    place = folder / shard.name.partition("-")[0] / safe_name(row["gloss"])
                    place.mkdir(parents=True, exist_ok=True)
                    (place / row["video"]["path"]).write_bytes(row["video"]["bytes"])
