"""One pass over a video → an H.264 clip for each cut, upright and playable in a browser."""

import math
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

import av
from av.video.frame import PictureType
from av.video.reformatter import VideoReformatter

from hub_datasets.corpus import Cut
from signscribe.errors import VideoError
from signscribe.video import MAX_PIXELS, TIME_TOLERANCE, Converter, decode, open_video

# One thread: builds run a process a core, and the bytes then do not depend on the machine.
ENCODING = {"preset": "superfast", "crf": "23", "threads": "1"}
TIME_BASE = Fraction(1, 90_000)
SEEK_SECONDS = 10  # a longer gap between cuts is jumped over
OVERRUN_SECONDS = 1.0  # how far past the video's end a cut may reach


def cut_clips(source: Path, cuts: Mapping[Path, Cut], max_side: int) -> dict[Path, str]:
    """Write each cut to its path. Returns why, for those that could not be made."""
    failures: dict[Path, str] = {}
    for run in _runs(cuts):
        written: list[Path] = []
        reason = f"{source.name} has no pictures for the clip's times"
        try:
            for path in _cut_run(source, run, max_side):
                written.append(path)
        except VideoError as error:
            reason = str(error)
        failures |= {path: reason for path in run if path not in written}
    return failures


def _runs(cuts: Mapping[Path, Cut]) -> Iterator[dict[Path, Cut]]:
    """The cuts in order of time, divided where a seek is quicker than decoding on."""
    run: dict[Path, Cut] = {}
    reached = 0.0
    for path, cut in sorted(cuts.items(), key=lambda item: item[1].start):
        if run and cut.start > reached + SEEK_SECONDS:
            yield run
            run = {}
        run[path], reached = cut, max(reached, cut.end)
    if run:
        yield run


def _cut_run(source: Path, run: dict[Path, Cut], max_side: int) -> Iterator[Path]:
    """Yields each clip once it is whole. Cuts may overlap."""
    waiting = list(run)
    active: dict[Path, _ClipFile] = {}
    with open_video(source) as stream, ExitStack() as files:
        stream.codec_context.thread_count = 1
        for time, frame in decode(stream, run[waiting[0]].start):
            now = time + TIME_TOLERANCE
            for path in [path for path in active if now >= run[path].end]:
                active.pop(path).finish()
                yield path
            while waiting and now >= run[waiting[0]].start:
                path = waiting.pop(0)
                if now < run[path].end:
                    active[path] = _ClipFile(path, run[path], stream, max_side)
                    files.callback(active[path].container.close)
            if not waiting and not active:
                return
            for clip in active.values():
                clip.add(time, frame)
        for path, clip in active.items():
            if run[path].end == math.inf or run[path].end <= time + OVERRUN_SECONDS:
                clip.finish()
                yield path


class _ClipFile:
    def __init__(self, path: Path, cut: Cut, source: av.VideoStream, max_side: int) -> None:
        self.container = av.open(str(path.absolute()), "w", "mp4")
        self._cut, self._max_side, self._rate = cut, max_side, source.guessed_rate or Fraction(25)
        self._to_image, self._scaler = Converter(source, MAX_PIXELS), VideoReformatter()
        self._plain = not cut.box and not cut.mirrored and (source.sample_aspect_ratio or 1) == 1
        self._track: av.VideoStream | None = None
        self._origin, self._stamp = 0.0, -1

    def add(self, time: float, frame: av.VideoFrame) -> None:
        if self._track is None:
            self._plain = self._plain and not frame.side_data.get("DISPLAYMATRIX")
        if not self._plain:  # otherwise the picture need not pass through RGB
            frame = self._framed(frame)
        if self._track is None:
            self._track, self._origin = self._open_track(frame), time
        size = self._track.codec_context.width, self._track.codec_context.height
        frame = self._scaler.reformat(frame, *size, "yuv420p", interpolation="AREA", threads=1)
        self._stamp = max(self._stamp + 1, round((time - self._origin) / TIME_BASE))
        frame.pts, frame.time_base, frame.pict_type = self._stamp, TIME_BASE, PictureType.NONE
        self.container.mux(self._track.encode(frame))

    def finish(self) -> None:
        assert self._track is not None
        self.container.mux(self._track.encode())
        self.container.close()
        self._track = None  # frees the encoder's buffers

    def _framed(self, frame: av.VideoFrame) -> av.VideoFrame:
        image = self._to_image(frame)
        if self._cut.box:
            left, top, right, bottom = self._cut.box
            image = image[_span(top, bottom, image.shape[0]), _span(left, right, image.shape[1])]
        image = image[:, ::-1] if self._cut.mirrored else image
        return av.VideoFrame.from_ndarray(image.copy(), "rgb24")

    def _open_track(self, frame: av.VideoFrame) -> av.VideoStream:
        scale = min(1.0, self._max_side / max(frame.width, frame.height))
        track = self.container.add_stream("libx264", self._rate, dict(ENCODING))
        assert isinstance(track, av.VideoStream)
        encoder = track.codec_context
        encoder.width, encoder.height = (
            max(2, round(side * scale) // 2 * 2) for side in (frame.width, frame.height)
        )
        encoder.pix_fmt, encoder.time_base, track.time_base = "yuv420p", TIME_BASE, TIME_BASE
        return track


def _span(first: float, last: float, size: int) -> slice:
    start = min(max(0, round(first * size)), size - 1)
    return slice(start, max(start + 1, round(last * size)))
