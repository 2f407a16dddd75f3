"""The one writer of datasets: a folder of Parquet shards with a card, pushed if asked."""

import dataclasses
import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from datasets import Features

from hub_datasets.parquet import Row, write_split
from model_cards.dataset import DatasetFacts, dataset_card
from model_cards.publishing import HubRepo
from signscribe.errors import SignscribeError
from signscribe.files import refuse_existing
from signscribe.options import option, required

DATA, CARD, RECORD, WORK, SPENT = "data", "README.md", ".build", ".work", ".spent"

# These may change when a build is taken up again, since the rows do not depend on them.
INCIDENTAL_OPTIONS = {
    *("output_dir", "overwrite", "push_to_hub", "hub_dataset_id", "public"),
    *("num_workers", "shard_index", "download", "download_pause", "download_rate", "clips_dir"),
}


@dataclasses.dataclass(kw_only=True)
class OutputOptions:
    output_dir: str = required("gets the dataset")
    overwrite: bool = option(False, "replace another dataset that is stored there")
    push_to_hub: bool = option(False, "upload the dataset, privately unless --public")
    hub_dataset_id: str | None = option(None, "default: the name of output_dir, in your account")
    public: bool = option(False, "let anybody download it; check the corpus's licence first")


class DatasetWriter:
    """Make one before the long work: it refuses a taken folder, and a repo that cannot be pushed.

    The folder may hold this same build, whole (`finished`) or stopped. Files kept in `work`
    outlive an interruption, and go once the dataset is whole.
    """

    def __init__(self, options: OutputOptions) -> None:
        self.path, self._overwrite = Path(options.output_dir), options.overwrite
        self.work = self.path / WORK
        settings = dataclasses.asdict(options).items()
        self.settings = fingerprint({k: v for k, v in settings if k not in INCIDENTAL_OPTIONS})
        self._inputs = ""
        names = {entry.name for entry in self.path.glob("*")}
        if names != {WORK} and not self._overwrite and self.record()[:1] != [self.settings]:
            refuse_existing(self.path)
        if any(file.suffix != ".parquet" for file in (self.path / DATA).glob("*")):
            raise SignscribeError(f"{self.path / DATA} holds other files: choose another folder")
        self._repo = None
        if options.push_to_hub:
            name = options.hub_dataset_id or self.path.resolve().name
            self._repo = HubRepo.prepare(name, "dataset", private=not options.public)

    def finished(self, inputs: Any = None) -> bool:
        """Whether the folder holds this dataset. `inputs` describe what it is made from."""
        self._inputs, record = fingerprint(inputs), self.record()
        if self._overwrite or len(record) < 2:
            return False
        if record[1] != self._inputs:
            raise SignscribeError(
                f"{self.path} was built from other files: choose another name, or pass --overwrite"
            )
        self._clear_work()
        return True

    def write(
        self, features: Features, splits: Mapping[str, Iterable[Row]], facts: DatasetFacts
    ) -> dict[str, int]:
        """Stream each split's rows to disk. Returns the sizes of the splits that have any."""
        draft = self.work / DATA
        shutil.rmtree(draft, ignore_errors=True)
        sizes = {name: write_split(draft, name, rows, features) for name, rows in splits.items()}
        sizes = {name: size for name, size in sizes.items() if size}
        if not sizes:
            raise SignscribeError("No row is left, so no dataset was written")
        hub_id, digest = self._repo.id if self._repo else None, _digest_of(draft)
        card = dataset_card(facts, sizes, list(features), hub_id, digest)

        self._place(RECORD, self.settings)
        shutil.rmtree(self.work / "replaced", ignore_errors=True)
        if (self.path / DATA).exists():
            (self.path / DATA).rename(self.work / "replaced")
        self._place(CARD, str(card))
        draft.rename(self.path / DATA)
        self._place(RECORD, f"{self.settings} {self._inputs}")
        self._clear_work()
        return sizes

    def push(self) -> None:
        """Upload, if that was asked for. After a failure, the same command tries again."""
        if self._repo:
            shards = f"{DATA}/*.parquet"
            self._repo.upload(self.path, "Upload the dataset", [CARD, shards], replace=[shards])
            print(f"Pushed to {self._repo.id}")

    def record(self) -> list[str]:
        """The fingerprint of the options and, once the dataset is whole, that of the inputs."""
        record = self.path / RECORD
        return record.read_text().split() if record.is_file() else []

    def _clear_work(self) -> None:
        """Renamed first, so that no later run takes up a half-deleted file."""
        shutil.rmtree(self.path / SPENT, ignore_errors=True)
        if self.work.exists():
            shutil.rmtree(self.work.rename(self.path / SPENT))

    def _place(self, name: str, text: str) -> None:
        (self.work / name).write_text(text, encoding="utf-8")
        (self.work / name).replace(self.path / name)


def _digest_of(folder: Path) -> str:
    digests = []
    for shard in sorted(folder.iterdir()):
        with shard.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return fingerprint(digests)


def fingerprint(value: Any) -> str:
    digest = hashlib.sha256()
    for piece in json.JSONEncoder(sort_keys=True, default=repr).iterencode(value):
        digest.update(piece.encode())
    return digest.hexdigest()[:32]
