"""Build a dataset of sentences from YouTube-ASL: a clip for each English caption."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hub_datasets.build import build
from hub_datasets.captions import clean, fault_of, read_captions
from hub_datasets.corpus import Corpus, Cut, Example, Status, files_under, videos_by_name
from hub_datasets.download import download, youtube_id
from hub_datasets.options import BuildOptions, DownloadOptions
from model_cards.credits import YOUTUBE_ASL
from signscribe.errors import SignscribeError
from signscribe.files import read_text
from signscribe.options import option, required, run

# Uploaders also file English captions under ase, the code of ASL. The best comes first.
LANGUAGES = ["en", "en-.*", "ase", "ase-.*"]
VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)
TAGGED = re.compile(r"(.+)\.([a-zA-Z]{2,3}(?:-[\w-]+)?)")  # a name and a language
TITLED = re.compile(r".*\[([\w-]{11})\]")  # how yt-dlp names a file by default


@dataclass(kw_only=True)
class YoutubeOptions(DownloadOptions, BuildOptions):
    videos: str = required("a folder of <id>.mp4 with <id>.en.vtt or .srt; --download fills it")
    ids: str | None = option(None, "a file with one video id a line; default: the whole folder")
    url_template: str = option("https://www.youtube.com/watch?v={id}", "where an id is fetched")
    max_repeats: int = option(5, "keep at most this many clips of one caption; 0: all")
    validation_share: float = option(0.05, "of the clips")
    test_share: float = option(0.05, "of the clips")


def read_ids(path: str) -> list[str]:
    ids = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if entry := line.strip():
            ids.append(youtube_id(entry) or entry)
            if not VIDEO_ID.fullmatch(ids[-1]):
                raise SignscribeError(f"{path}, line {number}: {entry!r} is not a YouTube id")
    return list(dict.fromkeys(ids))


def read_corpus(options: YoutubeOptions) -> Corpus:
    ids = read_ids(options.ids) if options.ids else None
    if options.download:
        if ids is None:
            raise SignscribeError("--download needs --ids, the list of videos")
        Path(options.videos).mkdir(parents=True, exist_ok=True)
        present = set(map(_id_in, videos_by_name(options.videos)))
        present &= set(_english_captions(options.videos))
        due = [name for name in ids if options.owns(name) and name not in present]
        urls = {name: options.url_template.replace("{id}", name) for name in due}
        download(urls, options.videos, options, caption_languages=LANGUAGES)

    videos = {_id_in(name): path for name, path in videos_by_name(options.videos).items()}
    captions = _english_captions(options.videos)
    examples = [
        example
        for name in (sorted({*videos, *captions}) if ids is None else ids)
        if options.owns(name)
        for example in _examples(name, videos.get(name), captions.get(name))
    ]
    return Corpus("YouTube-ASL", [YOUTUBE_ASL], examples, max_repeats=options.max_repeats)


def _id_in(name: str) -> str:
    titled = TITLED.fullmatch(name)
    return titled[1] if titled else name


def _english_captions(folder: str) -> dict[str, Path]:
    """One file a video, though it may have several."""
    ranked = []
    for path in files_under(folder, (".vtt", ".srt")):
        tagged = TAGGED.fullmatch(path.stem)
        name, language = tagged.groups() if tagged else (path.stem, "en")
        for rank, pattern in enumerate(LANGUAGES):
            if re.fullmatch(pattern, language, re.IGNORECASE):
                ranked.append((rank, path, _id_in(name)))
    return {name: path for _, path, name in sorted(ranked, reverse=True)}


def _examples(name: str, video: Path | None, captions: Path | None) -> Iterator[Example]:
    """A video whose captions are unknown counts as one clip."""
    if not captions:
        reason = "it has no English captions" if video else ""
        yield Example(name, None, name, {}, status=Status.MISSING, reason=reason)
        return
    try:
        cues = read_captions(captions)
    except SignscribeError as error:
        yield Example(name, None, name, {}, status=Status.UNREADABLE, reason=str(error))
        return
    for number, cue in enumerate(cues):
        cue = cue._replace(text=clean(cue.text))
        columns = {"text": cue.text, "video_id": name, "start": cue.start, "end": cue.end}
        fault = fault_of(cue)
        status = Status.LEFT_OUT if fault else Status.KEPT
        cut = Cut(cue.start, cue.end)
        yield Example(f"{name}_{number}", None, name, columns, video, cut, status, fault)


def main(options: YoutubeOptions) -> None:
    build(read_corpus, options)


if __name__ == "__main__":
    run(main, YoutubeOptions)
