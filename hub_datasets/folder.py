"""Build a dataset from your own videos, of any sign language: from folders, or from a CSV."""

import math
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from hub_datasets.annotations import read_table, reading, seconds
from hub_datasets.build import build
from hub_datasets.corpus import SPLIT_NAMES, Corpus, Cut, Example, Status, files_under, split_named
from hub_datasets.options import WordOptions
from signscribe.errors import SignscribeError
from signscribe.options import option, required, run
from signscribe.vocabulary import fold

COLUMNS = {
    "file": ["file", "file_name", "filename", "video", "path"],
    "label": ["label", "gloss", "word"],
    "text": ["text", "sentence", "translation"],
    "split": ["split"],
    "signer": ["signer", "signer_id"],
    "start": ["start"],
    "end": ["end"],
}


@dataclass(kw_only=True)
class FolderOptions(WordOptions):
    videos: str = required("holds <split>/<gloss>/ or <gloss>/ folders, or the CSV's files")
    annotations: str | None = option(
        None, "a CSV with file and label or text, and if you like split, signer, start and end"
    )
    name: str = option("Sign language clips", "the title of the dataset's card")


def read_corpus(options: FolderOptions) -> Corpus:
    root = Path(options.videos)
    files = {path.relative_to(root).as_posix(): path for path in files_under(root)}
    if not files:
        raise SignscribeError(f"{root} holds no video files")
    if options.annotations:
        examples = read_list(options.annotations, root, files)
    else:
        examples = _read_folders(files)
    stems = Counter(Path(example.source).stem for example in examples)
    for example in examples:
        stem = Path(example.source).stem
        example.name = stem if stems[stem] == 1 else example.name
        example.columns["video_id"] = example.source if "text" in example.columns else example.name

    if "text" in examples[0].columns:
        if options.min_clips or options.max_clips or options.mirrored_clips or options.clips_dir:
            raise SignscribeError("The options that end in _clips, and --clips_dir, are for words")
        return Corpus(options.name, [], examples, None, {"signer_id": "int64"})
    spellings: dict[str, str] = {}
    for example in examples:
        if gloss := unicodedata.normalize("NFC", " ".join(example.columns["gloss"].split())):
            example.columns["gloss"] = spellings.setdefault(fold(gloss), gloss)
    return Corpus(options.name, [], examples, [spellings[key] for key in sorted(spellings)])


def read_list(path: str, root: Path, files: dict[str, Path]) -> list[Example]:
    """Names are looked up among `files`, so that a list cannot reach outside their folder."""
    rows = read_table(path, COLUMNS, required=["file"])
    filled = {column for _, row in rows for column in row}
    if len(filled & {"label", "text"}) != 1:
        raise SignscribeError(f"{path} needs a filled column named label or text, and not both")
    signers = sorted({fold(row["signer"]) for _, row in rows if "signer" in row})
    numbered = all(signer.isdecimal() and len(signer) < 18 for signer in signers)
    signer_ids = {signer: int(signer) if numbered else n for n, signer in enumerate(signers)}
    places = _places(root, files)
    examples = []
    for line, row in rows:
        with reading(f"{path}, line {line},"):
            source = places.get(_comparable(row["file"]), row["file"])
            cut = Cut(
                seconds(row.get("start", "0")), seconds(row["end"]) if "end" in row else math.inf
            )
            if cut.end <= cut.start:
                raise ValueError("its end is not after its start")
            columns: dict[str, object] = {"signer_id": signer_ids.get(fold(row.get("signer", "")))}
            if "label" in filled:
                columns["gloss"] = row["label"]
            else:
                end = cut.end if "end" in row else None
                columns |= {"text": row["text"], "start": cut.start, "end": end}
            split = split_named(row["split"]) if "split" in filled else None
        name = source if cut == Cut() else f"{source} {cut.start:g}-{cut.end:g}"
        examples.append(Example(name, split, source, columns, files.get(source), cut))
    return examples


def _places(root: Path, files: dict[str, Path]) -> dict[str, str]:
    """The ways in which people name a file, where only one file answers to them."""
    ways = [
        (way, place)
        for place, path in files.items()
        for way in {
            *map(_comparable, (place, path.name, path.stem, str(path.absolute()))),
            _comparable(f"{root.absolute().name}/{place}"),
        }
    ]
    counts = Counter(way for way, _ in ways)
    exact = {_comparable(place): place for place in files}
    return {way: place for way, place in ways if counts[way] == 1} | exact


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./").casefold()


def _read_folders(files: dict[str, Path]) -> list[Example]:
    """TRAIN and TEST are signs too: a folder is a split only if its videos lie in folders."""
    folders = {place: place.split("/")[:-1] for place in files}
    in_splits = any(len(f) > 1 and f[0].lower() in SPLIT_NAMES for f in folders.values())
    examples = []
    for place, (*names,) in folders.items():
        split = SPLIT_NAMES.get(names.pop(0).lower()) if in_splits and names else None
        example = Example(place, split, place, {"gloss": ""}, files[place])
        if in_splits and not (split and names):
            raise SignscribeError(
                f"{files[place]} is not in a <split>/<gloss>/ folder, as others are"
            )
        if names:
            example.columns["gloss"] = unquote(names[0])
        else:
            example.status, example.reason = Status.LEFT_OUT, "it is not in a <gloss>/ folder"
        examples.append(example)
    return examples


def main(options: FolderOptions) -> None:
    build(read_corpus, options)


if __name__ == "__main__":
    run(main, FolderOptions)
