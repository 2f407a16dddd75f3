"""The steps that every corpus goes through: prepare its clips, select, count and write."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from datasets import Features, Value

from hub_datasets import selection
from hub_datasets.clip_files import ClipSettings, landmarks_beside, read_part
from hub_datasets.clip_folders import check_clips_dir, safe_name, write_clip_folders
from hub_datasets.corpus import SPLITS, Corpus, Example, Status
from hub_datasets.options import BuildOptions, WordOptions
from hub_datasets.parquet import LANDMARKS, Row, sentence_features, word_features
from hub_datasets.parts import plan_parts, run_parts
from hub_datasets.tally import flag_duplicates, print_tally, tally
from hub_datasets.writer import DatasetWriter
from model_cards.dataset import DatasetFacts
from signscribe.errors import SignscribeError
from signscribe.files import replacing
from signscribe.tracking import Networks


def build[Options: BuildOptions](
    read_corpus: Callable[[Options], Corpus], options: Options
) -> None:
    """The same call takes a stopped build up again, and repeats a push that failed."""
    writer = DatasetWriter(options)
    clips_dir = options.clips_dir if isinstance(options, WordOptions) else None
    if clips_dir:
        check_clips_dir(Path(clips_dir), writer)
    corpus = read_corpus(options)
    _refuse_repeats(corpus.examples)
    _mark_hopeless(corpus, options)
    settings = ClipSettings(options.max_side, options.landmarks, options.tracker)
    own = [example for example in corpus.examples if options.owns(example.source)]
    parts = plan_parts(own, writer.work, settings)

    if writer.finished([[part.name for part in parts], corpus.labels, len(corpus.table)]):
        print(f"{writer.path} already holds this dataset.")
    else:
        if options.shard is not None:
            if options.landmarks:
                Networks(options.tracker)  # fetched once, before the workers need them
            run_parts(parts, settings, options.num_workers)
            with replacing(_shard_list(writer, options.shard)) as draft:
                draft.write_text(json.dumps([part.name for part in parts]))
        if options.num_shards > 1 and options.shard is not None:
            print(f"Shard {options.shard} is done. Join all by leaving out --shard_index.")
            return
        examples = _join_shards(corpus, writer, options)
        _select(corpus, examples, options)
        if isinstance(options, WordOptions) and options.mirrored_clips:
            copies = selection.mirrored_copies(examples, options.mirrored_clips, options.seed)
            parts = plan_parts(copies, writer.work, settings)
            run_parts(parts, settings, options.num_workers)
            examples += [example for part in parts for example in read_part(part)]
        _write(corpus, examples, writer, options)
    if clips_dir:
        write_clip_folders(Path(clips_dir), writer)
    writer.push()


def _refuse_repeats(examples: Sequence[Example]) -> None:
    for name, group in selection.grouped(examples, lambda example: example.name).items():
        if len(group) > 1:
            raise SignscribeError(f"The annotations list the clip {name} {len(group)} times")


def _mark_hopeless(corpus: Corpus, options: BuildOptions) -> None:
    """Spare the work on clips that cannot be kept. Another machine's may still turn up."""
    for example in selection.kept(corpus.examples):
        if not example.path and example.name not in corpus.table and options.owns(example.source):
            example.status = Status.MISSING
    if isinstance(options, WordOptions):
        selection.drop_rare_words(corpus.examples, options.min_clips)
    if options.num_shards == 1 and not selection.kept(corpus.examples):
        raise _nothing_kept(corpus.examples)


def _shard_list(writer: DatasetWriter, shard: int) -> Path:
    return writer.work / f"shard-{shard}-{writer.settings}.json"


def _join_shards(corpus: Corpus, writer: DatasetWriter, options: BuildOptions) -> list[Example]:
    examples = []
    for shard in range(options.num_shards):
        listing = _shard_list(writer, shard)
        if not listing.is_file():
            raise SignscribeError(
                f"Shard {shard} is not in {writer.path}: run it with these options and "
                f"--shard_index {shard}, or copy its output_dir here"
            )
        for name in json.loads(listing.read_text()):
            examples += read_part(writer.work / name)
    for example in examples:
        if example.name in corpus.table and example.status != Status.LEFT_OUT and not example.path:
            points = corpus.table[example.name].points.tobytes()
            example.status, example.digest = Status.KEPT, hashlib.sha256(points).hexdigest()
    return sorted(
        examples,
        key=lambda example: (example.source, example.columns.get("start", 0), example.name),
    )


def _select(corpus: Corpus, examples: list[Example], options: BuildOptions) -> None:
    if corpus.max_repeats:
        selection.cap(examples, "text", corpus.max_repeats, options.seed)
    if isinstance(options, WordOptions) and corpus.labels is not None:
        selection.drop_rare_words(examples, options.min_clips)
        if options.max_clips:
            selection.cap(examples, "gloss", options.max_clips, options.seed)
        if options.min_clips:
            words = set(map(selection.gloss_of, selection.kept(examples)))
            corpus.labels = [label for label in corpus.labels if label in words]
    if not selection.kept(examples):
        raise _nothing_kept(examples)
    selection.assign_splits(examples, options)


def _nothing_kept(examples: Sequence[Example]) -> SignscribeError:
    reason = next((f"{e.name}: {e.reason}" for e in examples if e.reason), "no video was found")
    return SignscribeError(f"None of the {len(examples):,} clips can be kept ({reason})")


def _write(
    corpus: Corpus, examples: list[Example], writer: DatasetWriter, options: BuildOptions
) -> None:
    counted = tally(examples, flag_duplicates(examples))
    print_tally(examples, counted)
    label_numbers = {label: number for number, label in enumerate(corpus.labels or [])}

    def rows(split: str) -> Iterator[Row]:
        for example in selection.kept(examples):
            if example.split == split:
                label = label_numbers.get(selection.gloss_of(example))
                yield (
                    {"label": label, "mirrored": False}
                    | example.columns
                    | _media(example, corpus, options)
                )

    splits = "No signer is in two splits." if options.split_by_signer else ""
    facts = DatasetFacts(corpus.name, corpus.credits, splits, corpus.labels, counted)
    writer.write(_features(corpus, options), {split: rows(split) for split in SPLITS}, facts)


def _media(example: Example, corpus: Corpus, options: BuildOptions) -> Row:
    if not example.path:
        if example.columns.get("mirrored"):
            original = corpus.table[example.name.removesuffix("_mirrored")]
            return {"landmarks": original.mirrored().to_dict()}
        return {"landmarks": corpus.table[example.name].to_dict()}
    name = safe_name(example.name) + example.path.suffix
    return {
        "video": {"bytes": example.path.read_bytes(), "path": name},
        "landmarks": landmarks_beside(example.path).to_dict() if options.landmarks else None,
    }


def _features(corpus: Corpus, options: BuildOptions) -> Features:
    kinds = corpus.extra_columns | {"duplicate_of": "string", "duplicate_across_splits": "bool"}
    if isinstance(options, WordOptions) and options.mirrored_clips:
        kinds["mirrored"] = "bool"
    extra = {name: Value(kind) for name, kind in kinds.items()}
    if options.landmarks or corpus.table:
        extra["landmarks"] = LANDMARKS
    if corpus.labels is None:
        return sentence_features(**extra)
    return word_features(corpus.labels, **extra)
