"""The options of a report."""

from dataclasses import dataclass, field
from pathlib import Path

from signscribe.errors import SignscribeError
from signscribe.options import option, required
from signscribe.translator_settings import Decoding
from trainers.conditions import CONDITIONS, UNCHANGED
from trainers.sentence_metrics import SIMILARITY_MODEL

HARDER = [name for name in CONDITIONS if name != UNCHANGED]


@dataclass(kw_only=True)
class ReportOptions:
    dataset: str = required("a folder or a Hub id")
    output_dir: str = required("gets report-SPLIT.json and report-SPLIT.html")
    model: str | None = option(None, "a folder or Hub id; default: the model that ships")
    split: str = "test"
    overwrite_output_dir: bool = option(False, "replace an earlier report of this split")
    vocabulary: str | None = option(None, "limit the answers to a file's words, or to a list's")
    from_video: bool = option(False, "track the videos, and ignore the dataset's landmarks")
    views: int = option(1, "average the scores of this many stretches of each clip")
    conditions: list[str] = field(
        default_factory=list, metadata={"help": f"also score under: all, {', '.join(HARDER)}"}
    )
    condition_clips: int = option(100, "the size of the random sample for --conditions")
    seed: int = 0
    decoding: Decoding = option("greedy", "of a translator")
    similarity_model: str = option(SIMILARITY_MODEL, "for a translator's cosine, or none")

    def __post_init__(self) -> None:
        if unknown := set(self.conditions) - {"all", *HARDER}:
            known = ", ".join(HARDER)
            raise SignscribeError(f"--conditions has no {min(unknown)}: choose from all, {known}")
        if "all" in self.conditions:
            self.conditions = HARDER
        if min(self.views, self.condition_clips) < 1:
            raise SignscribeError("--views and --condition_clips must be at least 1")

    def path(self, suffix: str) -> Path:
        return Path(self.output_dir) / f"report-{self.split}.{suffix}"
