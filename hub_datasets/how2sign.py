"""Build a dataset of sentences from How2Sign, from its full videos or its sentence clips."""

import re
from dataclasses import dataclass
from pathlib import Path

from hub_datasets.annotations import read_table, reading, seconds
from hub_datasets.build import build
from hub_datasets.corpus import SPLIT_NAMES, Corpus, Cut, Example, files_under, videos_by_name
from hub_datasets.options import BuildOptions
from model_cards.credits import HOW2SIGN
from signscribe.errors import SignscribeError
from signscribe.options import required, run

# The realigned lists, and the first release.
COLUMNS = {
    "video_id": ["video_id"],
    "video_name": ["video_name"],
    "sentence_name": ["sentence_name"],
    "start": ["start_realigned", "start"],
    "end": ["end_realigned", "end"],
    "sentence": ["sentence"],
}
SIGNER = re.compile(r"-(\d+)-rgb_\w+$")


@dataclass(kw_only=True)
class How2SignOptions(BuildOptions):
    annotations: list[str] = required("the .csv lists, or their folder")
    videos: str = required("a folder of full videos or of sentence clips")


def read_sentences(path: Path, split: str, videos: dict[str, Path]) -> list[Example]:
    examples = []
    for line, row in read_table(path, COLUMNS, required=list(COLUMNS)):
        with reading(f"{path}, line {line},"):
            name, source = row["sentence_name"], row["video_name"]
            start, end, signer = seconds(row["start"]), seconds(row["end"]), SIGNER.search(source)
            columns = {
                "text": row["sentence"],
                "video_id": row["video_id"],
                "start": start,
                "end": end,
                "clip_id": name,
                "signer_id": int(signer[1]) if signer else None,
            }
        # The times are those of the full video, so a sentence clip is taken whole.
        cut = Cut(start, end) if source in videos else Cut()
        examples.append(
            Example(name, split, source, columns, videos.get(source) or videos.get(name), cut)
        )
    return examples


def read_corpus(options: How2SignOptions) -> Corpus:
    videos = videos_by_name(options.videos)
    lists = [
        path
        for given in map(Path, options.annotations)
        for path in (files_under(given, (".csv", ".tsv")) if given.is_dir() else [given])
    ]
    if not lists:
        raise SignscribeError(f"{options.annotations[0]} holds no .csv list of sentences")
    examples = [row for path in lists for row in read_sentences(path, _split_of(path), videos)]
    return Corpus(
        "How2Sign", [HOW2SIGN], examples, None, {"clip_id": "string", "signer_id": "int64"}
    )


def _split_of(path: Path) -> str:
    words = re.findall("[a-z]+", path.stem.lower())
    splits = {SPLIT_NAMES[word] for word in words if word in SPLIT_NAMES}
    if len(splits) != 1:
        raise SignscribeError(f"The name of {path} must hold one of train, val and test")
    return splits.pop()


def main(options: How2SignOptions) -> None:
    build(read_corpus, options)


if __name__ == "__main__":
    run(main, How2SignOptions)
