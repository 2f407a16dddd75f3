"""A file → upright RGB frames with timestamps. Every interface reads video through here."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from signscribe.errors import VideoError

MAX_SIDE = 1920  # pixels; keeps the hands of a distant signer legible
MAX_PIXELS = 8192 * 4352  # a little over 8K
MAX_SECONDS = 4 * 3600
MAX_FRAMES = 120 * MAX_SECONDS
CUT_OFF_SECONDS = 0.5  # how far short of its declared length a whole file may end
TIME_TOLERANCE = 2e-3  # seconds; Matroska rounds timestamps to milliseconds

# Self-contained formats only: a playlist would open other files and URLs.
CONTAINERS = "mov,matroska,avi,flv,gif,apng,mpegts,mpeg,asf,ogg,swf,dv,mxf,ivf,yuv4mpegpipe"

Source = str | os.PathLike[str] | bytes


class Frame(NamedTuple):
    time: float  # seconds from the start of the video
    image: np.ndarray  # height × width × 3, RGB, uint8


@dataclass(frozen=True)
class VideoInfo:
    duration: float  # seconds
    width: int  # as shown: upright, with square pixels
    height: int
    fps: float  # the average


def name_of(source: Source) -> str:
    return "the video" if isinstance(source, bytes) else Path(source).name


def read_frames(
    source: Source,
    *,
    start: float = 0.0,
    end: float = math.inf,
    max_fps: float = math.inf,
    max_side: int = MAX_SIDE,
    max_seconds: float = MAX_SECONDS,
) -> Iterator[Frame]:
    """Stream the frames with `start <= time < end`, at least `1 / max_fps` apart."""
    due = start
    with open_video(source, max_seconds) as stream:
        to_image = Converter(stream, max_side)
        for time, frame in decode(stream, start, max_seconds):
            if time >= end - TIME_TOLERANCE:
                return
            if time >= due - TIME_TOLERANCE:
                due = time + 1 / max_fps
                yield Frame(time, to_image(frame))


def read_frames_at(source: Source, times: np.ndarray, *, max_side: int = MAX_SIDE) -> np.ndarray:
    """The frame on screen at each of the ascending `times`. No other frame is converted."""
    images: list[np.ndarray] = []
    with open_video(source) as stream:
        to_image = Converter(stream, max_side)
        frames = decode(stream, float(times[0]))
        _, shown = next(frames)
        for time, frame in frames:
            passed = int(np.searchsorted(times, time - TIME_TOLERANCE))
            if passed > len(images):
                images += [to_image(shown)] * (passed - len(images))
            if passed == len(times):
                break
            shown = frame
        else:
            images += [to_image(shown)] * (len(times) - len(images))
    return np.stack(images)


def probe(source: Source) -> VideoInfo:
    """Measure a video from its packets, since a browser's WebM declares no length."""
    with open_video(source) as stream:
        stamps = [p.pts if p.pts is not None else p.dts for p in _packets(stream, MAX_SECONDS)]
        times = [float(stamp * (stream.time_base or 0)) for stamp in stamps if stamp is not None]
    height, width = read_frames_at(source, np.zeros(1), max_side=MAX_PIXELS).shape[1:3]
    span = max(times, default=0) - min(times, default=0)
    fps = (len(times) - 1) / span if span else 25.0
    return VideoInfo(span + 1 / fps, width, height, fps)


@contextmanager
def open_video(source: Source, max_seconds: float = MAX_SECONDS) -> Iterator[av.VideoStream]:
    """Open the video track. What goes wrong with it, then or later, becomes a `VideoError`."""
    name = name_of(source)
    try:
        # A file object, so that FFmpeg never takes a name for a URL or a pattern.
        file = io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise VideoError(f"{name} cannot be opened: {error.strerror}") from error
    with file:
        if not file.read(1):
            raise VideoError(f"{name} is empty")
        file.seek(0)
        try:
            container = av.open(
                file,
                "r",
                container_options={"format_whitelist": CONTAINERS, "protocol_whitelist": "none"},
                options={"max_pixels": str(MAX_PIXELS)},
            )
        except (av.FFmpegError, OSError) as error:
            raise VideoError(f"{name} is not a video, or is damaged or cut off") from error
        with container:
            try:
                yield _video_track(container, max_seconds)
            except _Unusable as error:
                raise VideoError(f"{name} {error}") from None
            except av.FFmpegError as error:
                raise VideoError(f"{name} is damaged or cut off: {error.strerror}") from error


def decode(
    stream: av.VideoStream, start: float = 0.0, max_seconds: float = MAX_SECONDS
) -> Iterator[tuple[float, av.VideoFrame]]:
    """Decoded frames with their times, from the last key frame at or before `start`."""
    origin = float((stream.start_time or 0) * (stream.time_base or 0))
    # MPEG streams have no index, so a seek may land after the time asked for.
    if start > 1 and not stream.container.format.name.startswith("mpeg"):
        _container(stream).seek(int((origin + start) / (stream.time_base or 1)), stream=stream)
    step = 1 / float(stream.guessed_rate or 25)
    time = -math.inf
    for packet in _packets(stream, max_seconds):
        for frame in stream.decode(packet):
            stamp = -math.inf if frame.time is None else frame.time - origin
            time = stamp if stamp > time else max(time + step, 0.0)
            yield time, frame
    if time == -math.inf:
        raise _Unusable("has no picture that can be decoded")


class Converter:
    """Decoded frames → upright RGB with square pixels, scaled and converted in one pass."""

    def __init__(self, stream: av.VideoStream, max_side: int = MAX_SIDE) -> None:
        # Fixed at the start, since a browser may change resolution while it records.
        codec = stream.codec_context
        width = codec.width * float(stream.sample_aspect_ratio or 1)
        scale = min(1.0, max_side / max(width, codec.height))
        self._size = max(1, round(width * scale)), max(1, round(codec.height * scale))
        self._scaler = VideoReformatter()
        self._turn: list[int] | None = None

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        if self._turn is None:
            matrix = frame.side_data.get("DISPLAYMATRIX")
            cells = np.frombuffer(bytes(matrix), np.int32) if matrix else np.eye(3).ravel()
            self._turn = cells[[0, 1, 3, 4]].tolist()
        scaled = self._scaler.reformat(frame, *self._size, "rgb24", interpolation="AREA")
        image = scaled.to_ndarray()
        a, b, c, d = self._turn
        if abs(b) > abs(a):
            image, a, d = image.swapaxes(0, 1), c, b
        return np.ascontiguousarray(image[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1])


class _Unusable(Exception):
    """The end of a sentence that `open_video` starts with the file's name."""


def _container(stream: av.VideoStream) -> InputContainer:
    assert isinstance(stream.container, InputContainer)
    return stream.container


def _video_track(container: InputContainer, max_seconds: float) -> av.VideoStream:
    cover_art = av.stream.Disposition.attached_pic
    tracks = [track for track in container.streams.video if not track.disposition & cover_art]
    if not tracks:
        raise _Unusable("has no video track")
    stream = tracks[0]
    if stream.codec_context is None:
        raise _Unusable("uses a video codec that cannot be decoded")
    if not 0 < stream.codec_context.width * stream.codec_context.height <= MAX_PIXELS:
        raise _Unusable("has no readable picture of at most 8K (8192 × 4352)")
    _check_length((container.duration or 0) / av.time_base, stream.frames, max_seconds)
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    stream.codec_context.thread_type = "AUTO"
    return stream


def _check_length(seconds: float, frames: int, max_seconds: float) -> None:
    if seconds > max_seconds:
        raise _Unusable(f"is longer than the limit of {max_seconds / 60:g} minutes")
    if frames > MAX_FRAMES:
        raise _Unusable(f"has more than the limit of {MAX_FRAMES:,} frames")


def _packets(stream: av.VideoStream, max_seconds: float) -> Iterator[av.Packet]:
    """The track's packets. Sound is read too, as the declared length covers every track."""
    container = _container(stream)
    origin = (container.start_time or 0) / av.time_base
    reached, count, last_is_partial = 0.0, 0, False
    for packet in container.demux():
        stamp = packet.pts if packet.pts is not None else packet.dts
        if stamp is not None:
            reached = max(reached, float((stamp + (packet.duration or 0)) * packet.time_base))
            last_is_partial = packet.is_corrupt
        if packet.stream is stream:
            count += 1
            _check_length(reached - origin, count, max_seconds)
            yield packet
    declared = (container.duration or 0) / av.time_base
    if last_is_partial or reached < declared - CUT_OFF_SECONDS:
        raise _Unusable(f"is cut off after {reached - origin:.1f} seconds")
