"""A dataset's card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml
from huggingface_hub import DatasetCard, DatasetCardData

from model_cards.credits import CORPORA, Credit
from model_cards.rendering import render

SIZE_CATEGORIES = {1e3: "n<1K", 1e4: "1K<n<10K", 1e5: "10K<n<100K", 1e6: "100K<n<1M"}


@dataclass(frozen=True)
class Tally:
    counts: dict[str, dict[str, int]]  # for each split, the clips kept, missing and so on
    duplicates: list[list[tuple[str, str, str]]]  # groups of identical clips: name, split, gloss

    @property
    def duplicates_in_words(self) -> str:
        if not self.duplicates:
            return "No two clips are identical."
        across, two_labels = (
            sum(len({clip[part] for clip in group}) > 1 for group in self.duplicates)
            for part in (1, 2)
        )
        kind = "pairs" if all(len(group) == 2 for group in self.duplicates) else "groups"
        return (
            f"{len(self.duplicates):,} {kind} of identical clips (duplicates): "
            f"{across:,} across splits, {two_labels:,} under different labels."
        )


@dataclass(frozen=True)
class DatasetFacts:
    name: str
    credits: Sequence[Credit] = ()  # `facts_of` gives those of a dataset that this one comes from
    description: str = ""
    labels: Sequence[str] | None = None  # None unless each row is one word
    tally: Tally | None = None


def facts_of(dataset: str) -> DatasetFacts:
    """The name and credits on the card of a folder or a Hub id, so that they carry on."""
    local = Path(dataset).is_dir()
    name = Path(dataset).resolve().name if local else dataset
    try:
        card = DatasetCard.load(Path(dataset) / "README.md" if local else dataset, "dataset")
    except OSError, ValueError, yaml.YAMLError:
        return DatasetFacts(name)  # a dataset need not have a card
    credits = [credit for credit in CORPORA if credit.name in (card.data.get("tags") or ())]
    return DatasetFacts(card.data.get("pretty_name") or name, credits)


def dataset_card(
    facts: DatasetFacts,
    sizes: Mapping[str, int],
    columns: Sequence[str],
    hub_id: str | None,
    digest: str = "",
) -> DatasetCard:
    files = [{"split": split, "path": f"data/{split}-*.parquet"} for split in sizes]
    total = sum(sizes.values())
    metadata = DatasetCardData(
        pretty_name=facts.name,
        # Somebody's own videos may be of any sign language, and on any terms.
        language=["ase", "en"] if facts.credits else None,
        license=sorted({credit.license for credit in facts.credits}) or "unknown",
        task_categories=["translation" if facts.labels is None else "video-classification"],
        size_categories=[
            next((n for top, n in SIZE_CATEGORIES.items() if total < top), "1M<n<10M")
        ],
        tags=["sign-language", "signscribe", *(credit.name for credit in facts.credits)],
        # `datasets` caches a folder by its name and this config, whatever its files hold by now.
        configs=[{"config_name": "default", "data_files": files, "description": f"rows {digest}"}],
    )
    return render(
        DatasetCard,
        "dataset.md.jinja",
        metadata,
        facts=facts,
        sizes=sizes,
        columns=columns,
        hub_id=hub_id,
    )
