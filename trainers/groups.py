"""A split's rows, grouped by signer and by whatever else its columns say. Nothing is guessed."""

import datasets
import pandas as pd

SIGNER = "signer_id"
# What is signed, and bookkeeping: neither says who signs or how they were filmed.
NOT_GROUPS = {"label", "gloss", "text", "start", "end", "video_id", "variation_id", "duplicate_of"}
MANY_VALUES = 12  # more than this, and numbers are put in ranges
RANGES = 4
UNKNOWN = "unknown"


def group_rows(rows: datasets.Dataset) -> dict[str, dict[str, list[int]]]:
    """For each column that can group the rows, each group's row numbers. Signers come first."""
    groups = {}
    for column, feature in sorted(rows.features.items(), key=lambda item: item[0] != SIGNER):
        if column in NOT_GROUPS or not isinstance(feature, datasets.Value | datasets.ClassLabel):
            continue
        values = list(rows[column])
        if isinstance(feature, datasets.ClassLabel):
            values = [None if v is None or v < 0 else feature.names[v] for v in values]
        elif len(set(values) - {None}) > MANY_VALUES and column != SIGNER:
            if feature.dtype.startswith(("int", "uint", "float")) and not column.endswith("_id"):
                values = _in_ranges(values)
            elif len(set(values)) > 0.9 * len(values):
                continue  # a name or an address for each row
        if any(map(pd.notna, values)):
            members: dict[str, list[int]] = {}
            for row, value in enumerate(values):
                members.setdefault(UNKNOWN if pd.isna(value) else str(value), []).append(row)
            groups[column] = members
    return groups


def _in_ranges(values: list[float | None]) -> list[str | None]:
    numbers = pd.Series(values, dtype=float)
    ranges = numbers.groupby(pd.qcut(numbers, RANGES, labels=False, duplicates="drop"))
    return [
        None if pd.isna(low) else f"{low:g} to {high:g}"
        for low, high in zip(ranges.transform("min"), ranges.transform("max"), strict=True)
    ]
