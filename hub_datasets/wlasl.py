"""Build a dataset of words from WLASL, whether its videos are raw downloads or already cut."""

import math
from dataclasses import dataclass
from pathlib import Path

from hub_datasets.annotations import read_json_list, reading
from hub_datasets.build import build
from hub_datasets.corpus import Corpus, Cut, Example, split_named, videos_by_name
from hub_datasets.download import fetch_missing, youtube_id
from hub_datasets.landmark_table import read_landmark_table
from hub_datasets.options import DownloadOptions, WordOptions
from model_cards.credits import WLASL
from signscribe.errors import SignscribeError, VideoError
from signscribe.options import option, required, run
from signscribe.video import open_video
from signscribe.vocabulary import fold, select_words

ANNOTATION_FPS = 25  # whatever the file's own rate; frames count from 1, and -1 is the end
SLACK_SECONDS = 0.5
LATE_START_SECONDS = 1.0  # a clip that starts this late is, once cut, too short for its frames
SAMPLED_FILES = 50
BOX_SLACK = 1.05  # some boxes reach a little past the picture


@dataclass(kw_only=True)
class WlaslOptions(DownloadOptions, WordOptions):
    annotations: str = required("WLASL_v0.3.json")
    videos: str | None = option(None, "a folder of files named by video_id or by YouTube id")
    landmark_table: str | None = option(None, "an .npz of landmarks, for clips with no video")
    subset: int = option(0, "the first so many glosses, as in WLASL100; 0: all")
    glosses: list[str] | None = option(None, "only these, or a file with one a line")
    crop: bool = option(False, "crop to the signer's box, unless that has been done")
    already_cut: bool | None = option(None, "default: told from the videos' lengths")


@dataclass(frozen=True)
class Instance:
    example: Example
    url: str
    start: float  # seconds in the raw video
    end: float
    box: tuple[float, ...]  # left, top, right, bottom, in the raw video's pixels


@dataclass(frozen=True)
class Header:
    seconds: float
    width: int
    height: int


def read_instances(annotations: str) -> dict[str, list[Instance]]:
    """Each gloss's instances, in the file's order."""
    glosses: dict[str, list[Instance]] = {}
    for number, entry in enumerate(read_json_list(annotations), 1):
        with reading(f"{annotations}, entry {number},"):
            gloss = entry["gloss"].strip()
            instances = glosses.setdefault(gloss, [])
            for row in entry["instances"]:
                name, url = str(row["video_id"]), row.get("url") or ""
                columns = {
                    "gloss": gloss,
                    "video_id": name,
                    "signer_id": int(row["signer_id"]) if "signer_id" in row else None,
                    "source": str(row.get("source") or ""),
                    "variation_id": int(row.get("variation_id", 0)),
                }
                first, last = int(row.get("frame_start", 1)), int(row.get("frame_end", -1))
                instances.append(
                    Instance(
                        Example(name, split_named(row["split"]), youtube_id(url) or name, columns),
                        url,
                        max(first - 1, 0) / ANNOTATION_FPS,
                        last / ANNOTATION_FPS if last > 0 else math.inf,
                        tuple(map(float, row.get("bbox") or ())),
                    )
                )
    return glosses


def read_corpus(options: WlaslOptions) -> Corpus:
    if not options.videos and (options.download or not options.landmark_table):
        raise SignscribeError("Pass --videos, the folder of WLASL's videos")
    glosses = read_instances(options.annotations)
    labels = list(glosses)[: options.subset or None]
    if words := options.glosses:
        listed = len(words) == 1 and fold(words[0]) not in map(fold, labels)
        labels = [labels[i] for i in select_words(labels, words[0] if listed else words, "WLASL")]
    chosen = [instance for label in labels for instance in glosses[label]]
    if options.videos:
        wanted = [(i.example, i.url) for i in chosen if options.owns(i.example.source)]
        fetch_missing(wanted, options.videos, options)

    files = videos_by_name(options.videos)
    cut_copy = options.already_cut
    if cut_copy is None:
        cut_copy = _is_cut_copy([i for group in glosses.values() for i in group], files)
    for instance in chosen:
        example = instance.example
        example.path = files.get(example.name) or files.get(example.source)
        if example.path:
            example.cut = _cut_for(instance, example.path, cut_copy, options.crop)
    return Corpus(
        f"WLASL{len(labels)}" if not options.glosses else "WLASL, chosen words",
        [WLASL],
        [instance.example for instance in chosen],
        labels,
        {"source": "string", "variation_id": "int64"},
        read_landmark_table(options.landmark_table) if options.landmark_table else {},
    )


def _is_cut_copy(instances: list[Instance], files: dict[str, Path]) -> bool | None:
    """Whether the files named by `video_id` are cut. Only clips that start late can tell."""
    telling = [i for i in instances if i.start >= LATE_START_SECONDS and i.example.name in files]
    headers = [(i, _header(files[i.example.name])) for i in telling[:SAMPLED_FILES]]
    votes = [_too_short(instance, header) for instance, header in headers if header]
    return 2 * sum(votes) > len(votes) if votes else None


def _cut_for(instance: Instance, path: Path, cut_copy: bool | None, crop: bool) -> Cut:
    if not crop and (instance.start, instance.end) == (0, math.inf):
        return Cut()
    header = _header(path)
    if not header:
        return Cut()
    left, top, right, bottom = instance.box if len(instance.box) == 4 else (0, 0, math.inf, 0)
    box_fits = right <= header.width * BOX_SLACK and bottom <= header.height * BOX_SLACK
    square = header.width == header.height  # as cropped copies are, and raw videos are not
    if path.stem != instance.example.name:  # named for the whole YouTube video
        is_cut = False
    elif cut_copy is None:
        is_cut = _too_short(instance, header) or (square and not box_fits and bool(instance.box))
    else:
        # A raw folder may hold a few cut files. A raw file that ends early is longer than those.
        clip_long = header.seconds <= 1.25 * (instance.end - instance.start) + SLACK_SECONDS
        is_cut = cut_copy or (_too_short(instance, header) and clip_long)
    box = None
    if crop and box_fits and not (square and is_cut):
        box = left / header.width, top / header.height, right / header.width, bottom / header.height
    return Cut(box=box) if is_cut else Cut(instance.start, instance.end, box)


def _too_short(instance: Instance, header: Header) -> bool:
    """Whether the file cannot be the raw video, or is just as long as the clip."""
    if instance.end == math.inf:
        return header.seconds <= instance.start
    if abs(header.seconds - (instance.end - instance.start)) < 1.5 / ANNOTATION_FPS:
        return True
    return header.seconds < instance.end - SLACK_SECONDS


def _header(path: Path) -> Header | None:
    """None for a file that cannot be opened, which the build reports when it gets there."""
    try:
        with open_video(path) as stream:
            microseconds = getattr(stream.container, "duration", None) or math.inf
            picture = stream.codec_context
            return Header(microseconds / 1e6, picture.width, picture.height)
    except VideoError:
        return None


def main(options: WlaslOptions) -> None:
    build(read_corpus, options)


if __name__ == "__main__":
    run(main, WlaslOptions)
