"""Fetching a corpus's videos with yt-dlp: slowly, resumably, and past dead links."""

import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tqdm.auto import tqdm

from hub_datasets.clip_folders import safe_name
from hub_datasets.corpus import Example, videos_by_name
from hub_datasets.options import DownloadOptions
from signscribe.errors import SignscribeError
from signscribe.files import read_text

DEAD_LIST = "unavailable.tsv"
YOUTUBE_URL = re.compile(r"(?:youtube\.com/(?:watch\?(?:.*&)?v=|embed/|v/)|youtu\.be/)([\w-]{11})")

# Pictures alone, so that nothing has to be merged by an ffmpeg program.
FORMAT = {"format": "bv/bv*/b", "format_sort": ["res:720", "vcodec:h264"], "fixup": "never"}

NO_CAPTIONS = "it has no English captions that people made"

# These say that the video is gone. Any other failure is tried again by the next run.
GONE = re.compile(
    r"HTTP Error (404|410)|video (is )?unavailable|private video|been removed|been terminated"
    rf"|no longer available|Unsupported URL|{NO_CAPTIONS}",
    re.IGNORECASE,
)
THROTTLED = re.compile(r"HTTP Error 429|not a bot|try again later", re.IGNORECASE)


def youtube_id(url: str) -> str | None:
    match = YOUTUBE_URL.search(url)
    return match[1] if match else None


def fetch_missing(
    examples: Iterable[tuple[Example, str]], folder: str, options: DownloadOptions
) -> None:
    """With `--download`, fetch the source of each example that has no file, from its URL."""
    if options.download:
        Path(folder).mkdir(parents=True, exist_ok=True)
        absent = videos_by_name(folder).keys().isdisjoint
        urls = {e.source: url for e, url in examples if url and absent([e.name, e.source])}
        download(urls, folder, options)


def download(
    urls: Mapping[str, str],
    folder: str,
    options: DownloadOptions,
    caption_languages: Sequence[str] = (),
) -> None:
    """Save each URL under its name. Dead links are listed in the folder, and then skipped."""
    import yt_dlp  # slow to import, and worker processes never need it

    dead_list = Path(folder) / DEAD_LIST
    dead_list.parent.mkdir(parents=True, exist_ok=True)
    lines = read_text(dead_list).splitlines() if dead_list.exists() else []
    gone = {line.partition("\t")[0] for line in lines}
    due = {name: url for name, url in urls.items() if name not in gone}
    settings = {
        **FORMAT,
        "paths": {"home": str(folder), "temp": ".downloading"},
        "ratelimit": options.download_rate * 1e6 or None,
        "noplaylist": True,
        "playlist_items": "1",
        "retries": 3,
        "socket_timeout": 30,
        "cachedir": False,
        "color": "never",
        "logger": _Silence(),
        # Captions that people made, never automatic ones.
        "writesubtitles": bool(caption_languages),
        "subtitleslangs": list(caption_languages),
        "subtitlesformat": "vtt/srt",
    }
    dead = failed = 0
    with yt_dlp.YoutubeDL(settings) as client:
        for number, (name, url) in enumerate(tqdm(due.items(), "Downloading", disable=None)):
            time.sleep(options.download_pause if number else 0)
            client.params["outtmpl"]["default"] = safe_name(name).replace("%", "%%") + ".%(ext)s"
            try:
                found = client.extract_info(url if "://" in url else f"https://{url}", False)
                video = next(iter(found.get("entries") or [found]))
                if caption_languages and not video.get("requested_subtitles"):
                    raise yt_dlp.utils.DownloadError(NO_CAPTIONS)
                client.process_ie_result(video)
            except yt_dlp.utils.DownloadError as error:
                reason = " ".join(str(error).removeprefix("ERROR: ").split())
                if THROTTLED.search(reason):
                    raise SignscribeError(
                        f"The site refuses more downloads: run the same command later ({reason})"
                    ) from error
                if GONE.search(reason):
                    dead += 1
                    with dead_list.open("a", encoding="utf-8") as file:
                        print(name, reason, sep="\t", file=file)
                else:
                    failed += 1
                    tqdm.write(f"Could not fetch {name}: {reason}", file=sys.stderr)
    print(
        f"Fetched {len(due) - dead - failed:,} videos. {dead:,} are gone (see {dead_list}), "
        f"and {failed:,} failed and will be tried again by the next run."
    )


class _Silence:
    """yt-dlp's errors come back as exceptions."""

    def debug(self, message: str) -> None: ...

    warning = error = debug
