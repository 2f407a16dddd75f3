"""Build a dataset of words from MS-ASL, alone or merged with WLASL."""

from dataclasses import dataclass
from pathlib import Path

from hub_datasets import wlasl
from hub_datasets.annotations import read_json_list, reading
from hub_datasets.build import build
from hub_datasets.corpus import Corpus, Cut, Example, split_named, videos_by_name
from hub_datasets.download import fetch_missing, youtube_id
from hub_datasets.options import DownloadOptions, WordOptions
from model_cards.credits import MSASL
from signscribe.errors import SignscribeError
from signscribe.options import option, required, run
from signscribe.vocabulary import fold

SIGNER_OFFSET = 1000  # in a merged dataset, since both corpora number their signers from 0


@dataclass(kw_only=True)
class MsaslOptions(DownloadOptions, WordOptions):
    annotations: str = required("the folder of MSASL_train.json, MSASL_classes.json and the rest")
    videos: str = required("a folder of whole videos, named by YouTube id or by `file`")
    subset: int = option(0, "the first so many classes, as in MS-ASL100; 0: all")
    crop: bool = option(False, "crop to the signer's box")
    wlasl_annotations: str | None = option(None, "keep only WLASL's words, under its glosses")
    wlasl_subset: int = option(0, "only the first so many of WLASL's glosses; 0: all")
    wlasl_videos: str | None = option(None, "merge with WLASL, whose videos are in this folder")


def read_corpus(options: MsaslOptions) -> Corpus:
    if not options.wlasl_annotations and (options.wlasl_videos or options.wlasl_subset):
        raise SignscribeError("--wlasl_videos and --wlasl_subset need --wlasl_annotations")
    folder = Path(options.annotations)
    with reading(str(folder / "MSASL_classes.json")):
        classes = [name.strip() for name in read_json_list(folder / "MSASL_classes.json")]
    glosses = dict(enumerate(classes[: options.subset or None]))
    labels = list(dict.fromkeys(glosses.values()))
    if options.wlasl_annotations:
        labels = list(wlasl.read_instances(options.wlasl_annotations))
        glosses = _in_wlasl(glosses, labels, folder / "MSASL_synonym.json")
        labels = [g for g in labels[: options.wlasl_subset or None] if g in glosses.values()]
        glosses = {number: gloss for number, gloss in glosses.items() if gloss in labels}

    rows = _read_rows(folder, glosses, options)
    owned = [(example, url) for example, url, _ in rows if options.owns(example.source)]
    fetch_missing(owned, options.videos, options)
    files = videos_by_name(options.videos)
    for example, _, title in rows:
        example.path = files.get(example.source) or files.get(title)
    corpus = Corpus("MS-ASL", [MSASL], [example for example, _, _ in rows], labels)
    return _with_wlasl(corpus, options) if options.wlasl_videos else corpus


def _in_wlasl(glosses: dict[int, str], words: list[str], synonyms: Path) -> dict[int, str]:
    """Each class under WLASL's gloss for it: the same word if WLASL has it, else a synonym."""
    known = {fold(word): word for word in words}
    with reading(str(synonyms)):
        groups = [list(map(fold, group)) for group in read_json_list(synonyms)]
    found = {}
    for number, gloss in glosses.items():
        names = [fold(gloss), *(name for group in groups if fold(gloss) in group for name in group)]
        if matches := [known[name] for name in names if name in known]:
            found[number] = matches[0]
    return found


def _read_rows(
    folder: Path, glosses: dict[int, str], options: MsaslOptions
) -> list[tuple[Example, str, str]]:
    """Each example with its URL, and its video's title unless another video has that too."""
    lists = {name: folder / f"MSASL_{name}.json" for name in ("train", "val", "test")}
    lists = {name: path for name, path in lists.items() if path.is_file()}
    if not lists:
        raise SignscribeError(f"{folder} holds no MSASL_train.json, MSASL_val.json or the like")
    rows = []
    sources: dict[str, set[str]] = {}
    for split, path in lists.items():
        for number, row in enumerate(read_json_list(path)):
            with reading(f"{path}, entry {number + 1},"):
                url, title = row["url"].strip(), row.get("file", "")
                source, name = youtube_id(url) or title, f"msasl_{split}_{number:05d}"
                sources.setdefault(title, set()).add(source)
                if gloss := glosses.get(int(row["label"])):
                    signer = int(row["signer_id"]) + SIGNER_OFFSET * bool(options.wlasl_videos)
                    columns = {"gloss": gloss, "video_id": name, "signer_id": signer}
                    top, left, bottom, right = map(float, row["box"])
                    box = (left, top, right, bottom) if options.crop else None
                    cut = Cut(float(row["start_time"]), float(row["end_time"]), box)
                    example = Example(name, split_named(split), source or name, columns, cut=cut)
                    rows.append((example, url, title))
    return [(e, url, title if len(sources[title]) == 1 else "") for e, url, title in rows]


def _with_wlasl(own: Corpus, options: MsaslOptions) -> Corpus:
    shared = {
        k: v for k, v in vars(options).items() if k in wlasl.WlaslOptions.__dataclass_fields__
    }
    shared |= {
        "annotations": options.wlasl_annotations,
        "videos": options.wlasl_videos,
        "subset": options.wlasl_subset,
    }
    merged = wlasl.read_corpus(wlasl.WlaslOptions(**shared))
    for example in own.examples:
        example.columns["source"] = "msasl"
    merged.name += " with MS-ASL"
    merged.credits = [*merged.credits, *own.credits]
    merged.examples += own.examples
    return merged


def main(options: MsaslOptions) -> None:
    build(read_corpus, options)


if __name__ == "__main__":
    run(main, MsaslOptions)
