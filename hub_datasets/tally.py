"""What a build kept, lacked and found twice."""

import sys
from collections import Counter
from collections.abc import Sequence

from hub_datasets.corpus import SPLITS, TRAIN, Example, Status
from hub_datasets.selection import gloss_of, grouped, kept
from model_cards.dataset import Tally

SHOWN_PROBLEMS = 20


def flag_duplicates(examples: Sequence[Example]) -> list[list[Example]]:
    """Fill the two duplicate columns. Returns the groups of identical clips."""
    groups = list(grouped(kept(examples), lambda example: example.digest).values())
    for group in groups:
        for example in group:
            other = next((other for other in group if other is not example), None)
            example.columns["duplicate_of"] = other and other.name
        across = len({example.split for example in group}) > 1
        for example in group:
            example.columns["duplicate_across_splits"] = across
    return [group for group in groups if len(group) > 1]


def tally(examples: Sequence[Example], duplicates: list[list[Example]]) -> Tally:
    counts = {}
    for split in SPLITS:
        side = [example for example in examples if (example.split or TRAIN) == split]
        statuses = Counter(example.status for example in side)
        counts[split] = {str(status): statuses[status] for status in Status} | {
            "duplicated": sum(e.split == split for group in duplicates for e in group),
            "landmarks only": sum(not example.path for example in kept(side)),
        }
    return Tally(
        counts,
        [[(e.name, e.split or TRAIN, gloss_of(e)) for e in group] for group in duplicates],
    )


def print_tally(examples: Sequence[Example], counted: Tally) -> None:
    unreadable = [example for example in examples if example.status == Status.UNREADABLE]
    for example in unreadable[:SHOWN_PROBLEMS]:
        print(f"Skipped {example.name}: {example.reason}", file=sys.stderr)
    names = list(counted.counts[TRAIN])
    print(" " * 10, *(f"{name:>10}" for name in names), sep="  ")
    for split, counts in counted.counts.items():
        print(f"{split:10}", *(f"{counts[n]:>{max(10, len(n))},}" for n in names), sep="  ")
    print(counted.duplicates_in_words)
