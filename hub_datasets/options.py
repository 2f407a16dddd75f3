"""The options that builders share."""

import zlib
from dataclasses import dataclass

from hub_datasets.writer import OutputOptions
from signscribe.errors import SignscribeError
from signscribe.options import option


@dataclass(kw_only=True)
class BuildOptions(OutputOptions):
    landmarks: bool = option(False, "track every clip, and store its landmarks")
    tracker: str | None = option(None, "a folder or Hub id with MediaPipe's .tflite files")
    max_side: int = option(1280, "pixels; clips that have to be encoded are scaled down to it")
    split_by_signer: bool = option(False, "make new splits with no signer in common")
    validation_share: float = option(0.15, "where the builder makes the splits")
    test_share: float = option(0.15, "where the builder makes the splits")
    seed: int = option(0, "chooses the splits that the builder makes, and the clips it selects")
    num_workers: int = option(0, "processes; 0: one a core")
    num_shards: int = option(1, "how many machines share the work")
    shard_index: int | None = option(None, "this machine's share, from 0; without it, join them")

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, int | float) and value < 0:
                raise SignscribeError(f"--{name} cannot be negative")
        if self.max_side < 16:
            raise SignscribeError("--max_side must be at least 16")
        if self.validation_share + self.test_share >= 1:
            raise SignscribeError("--validation_share and --test_share leave nothing to train on")
        if (self.shard_index or 0) >= self.num_shards:
            raise SignscribeError("--shard_index counts from 0, and must be below --num_shards")

    @property
    def shard(self) -> int | None:
        """The share that this run prepares. None when it only joins finished shares."""
        return 0 if self.num_shards == 1 else self.shard_index

    def owns(self, source: str) -> bool:
        return zlib.crc32(source.encode()) % self.num_shards == self.shard


@dataclass(kw_only=True)
class WordOptions(BuildOptions):
    min_clips: int = option(0, "leave out words with fewer readable clips")
    max_clips: int = option(0, "keep at most this many clips a word; 0: all")
    mirrored_clips: int = option(0, "add this many mirrored training clips a word")
    clips_dir: str | None = option(None, "also write the clips there, as <split>/<gloss>/ folders")


@dataclass(kw_only=True)
class DownloadOptions:
    download: bool = option(False, "first fetch the videos that the folder lacks")
    download_pause: float = option(2.0, "seconds between two videos")
    download_rate: float = option(5.0, "megabytes a second at most; 0: no limit")
