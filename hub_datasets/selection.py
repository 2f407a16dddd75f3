"""Which examples are kept, and in which split. Nothing here depends on their order."""

import dataclasses
import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from hub_datasets.corpus import SPLITS, TEST, TRAIN, VALIDATION, Cut, Example, Status
from hub_datasets.options import BuildOptions
from signscribe.errors import SignscribeError

SHARE_SLACK = 1.1  # a split may pass its share by this factor, to take in a whole group

Key = Callable[[Example], Hashable]


def kept(examples: Iterable[Example]) -> list[Example]:
    return [example for example in examples if example.status == Status.KEPT]


def grouped(examples: Iterable[Example], key: Key) -> dict[Hashable, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[key(example)].append(example)
    return groups


def gloss_of(example: Example) -> str:
    return example.columns.get("gloss", "")


def leave_out(examples: Iterable[Example], reason: str) -> None:
    for example in examples:
        example.status, example.reason = Status.LEFT_OUT, reason


def drop_rare_words(examples: Sequence[Example], least: int) -> None:
    for clips in grouped(kept(examples), gloss_of).values():
        if len(clips) < least:
            leave_out(clips, f"its word has fewer than {least} clips")


def cap(examples: Sequence[Example], column: str, most: int, seed: int) -> None:
    """Keep at most `most` examples with one value in a column, in the splits' proportions."""
    for clips in grouped(kept(examples), lambda e: e.columns[column]).values():
        ranked = [
            (rank / len(side), SPLITS.index(example.split or TRAIN), example)
            for side in grouped(clips, lambda e: e.split or TRAIN).values()
            for rank, example in enumerate(_shuffled(side, seed))
        ]
        ranked.sort(key=lambda entry: entry[:2])
        leave_out([entry[2] for entry in ranked[most:]], f"over {most} clips have its {column}")


def mirrored_copies(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Of training clips only, so that no test clip is seen in training."""
    training = [example for example in kept(examples) if example.split == TRAIN]
    copies = []
    for clips in grouped(training, gloss_of).values():
        for original in _shuffled(clips, seed)[:count]:
            name = f"{original.name}_mirrored"
            columns = original.columns | {"video_id": name, "mirrored": True}
            copy = dataclasses.replace(original, name=name, columns=columns, cut=Cut(mirrored=True))
            copy.digest += " mirrored"
            copies.append(copy)
    return copies


def assign_splits(examples: Sequence[Example], options: BuildOptions) -> None:
    """Split what has no split, keeping a source video, or a signer, and copies on one side."""
    key: Key = lambda example: example.source  # noqa: E731
    if options.split_by_signer:
        key = lambda example: example.columns.get("signer_id")  # noqa: E731
        unknown = [example for example in kept(examples) if key(example) is None]
        if len({key(example) for example in kept(examples)} - {None}) < 2:
            raise SignscribeError("--split_by_signer needs clips of at least two named signers")
        leave_out(unknown, "its signer is unknown")
    elif all(example.split for example in examples):
        return
    groups = _linked(_shuffled(kept(examples), options.seed), key)
    groups.sort(key=lambda group: min(_draw(key(example), options.seed) for example in group))
    _hold_out(groups, {TEST: options.test_share, VALIDATION: options.validation_share})
    sides = {key(example): example.split for example in kept(examples)}
    for example in examples:
        example.split = sides.get(key(example), TRAIN)


def _hold_out(groups: list[list[Example]], shares: dict[str, float]) -> None:
    """Take whole groups from train, but never the last training clip of a word."""
    in_train = Counter(gloss_of(example) for group in groups for example in group)
    total = in_train.total()
    for group in groups:
        for example in group:
            example.split = TRAIN

    def take(group: list[Example], split: str) -> int:
        words = Counter(map(gloss_of, group))
        if group[0].split != TRAIN or any(in_train[word] <= n for word, n in words.items()):
            return 0
        in_train.subtract(words)
        for example in group:
            example.split = split
        return len(group)

    for split, share in shares.items():
        size = 0
        for group in groups:
            if size < share * total and size + len(group) <= share * total * SHARE_SLACK:
                size += take(group, split)
        for group in sorted(groups, key=len):  # where every group is larger than the share
            if share and not size:
                size += take(group, split)


def _linked(examples: Sequence[Example], key: Key) -> list[list[Example]]:
    """Groups of one key, joined where they hold identical clips."""
    joined: dict[Hashable, Hashable] = {}

    def root(name: Hashable) -> Hashable:
        while name in joined:
            name = joined[name]
        return name

    for first, *copies in grouped(examples, lambda example: example.digest).values():
        for copy in copies:
            if root(key(copy)) != root(key(first)):
                joined[root(key(copy))] = root(key(first))
    return list(grouped(examples, lambda example: root(key(example))).values())


def _shuffled(examples: Iterable[Example], seed: int) -> list[Example]:
    return sorted(examples, key=lambda example: _draw(example.name, seed))


def _draw(name: Hashable, seed: int) -> bytes:
    return hashlib.sha256(f"{seed} {name}".encode()).digest()
