"""A finished dataset of words → `<split>/<gloss>/` folders of copies."""

import re
from pathlib import Path

import pyarrow.parquet as pq

from hub_datasets.writer import DATA, DatasetWriter
from signscribe.errors import SignscribeError

MARK = ".signscribe-clips"

# What would steer a path or hide a file, and what Windows forbids in a name.
UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^\.|[. ]$')


def safe_name(text: str) -> str:
    """`urllib.parse.unquote` gives the text back."""
    return UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", text)


def check_clips_dir(folder: Path, dataset: DatasetWriter) -> None:
    """It must be new or this same build's, so that no original or other split is mixed in."""
    if folder.resolve().is_relative_to(dataset.path.resolve()):
        raise SignscribeError("--clips_dir must lie outside --output_dir")
    _refuse_unless_marked(folder, f"{MARK}-{dataset.settings}-*")


def write_clip_folders(folder: Path, dataset: DatasetWriter) -> None:
    mark = "-".join([MARK, *dataset.record()])
    _refuse_unless_marked(folder, mark)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / mark).touch()
    for shard in sorted((dataset.path / DATA).glob("*.parquet")):
        for batch in pq.ParquetFile(shard).iter_batches(16, columns=["video", "gloss"]):
            for row in batch.to_pylist():
                if row["video"]:
                    place = folder / shard.name.partition("-")[0] / safe_name(row["gloss"])
                    place.mkdir(parents=True, exist_ok=True)
                    (place / row["video"]["path"]).write_bytes(row["video"]["bytes"])


def _refuse_unless_marked(folder: Path, mark: str) -> None:
    if (folder.is_file() or any(folder.glob("*"))) and not any(folder.glob(mark)):
        raise SignscribeError(f"{folder} holds other files: choose another --clips_dir")
