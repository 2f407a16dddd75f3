"""A small copy of a video that any browser plays. It exists only in memory."""

import base64
import io
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from signscribe.video import Frame, open_video

PREVIEW_SIDE = 480  # pixels
TICK = Fraction(1, 1000)  # seconds
BROWSER_CODECS = {".mp4": {"h264"}, ".m4v": {"h264"}, ".webm": {"vp8", "vp9"}}


def plays_in_browsers(video: Path) -> bool:
    with open_video(video) as stream:
        codec = stream.codec_context
        known = codec.name in BROWSER_CODECS.get(video.suffix.lower(), ())
        return known and codec.pix_fmt in ("yuv420p", "yuvj420p")


class Preview:
    def __init__(self) -> None:
        self.start = 0.0  # the time of the first frame, where the preview's own clock is zero
        self._file = io.BytesIO()
        self._container = av.open(self._file, "w", "mp4")
        self._stream: av.VideoStream | None = None

    def add(self, frame: Frame) -> None:
        stream = self._stream or self._open(frame)
        codec = stream.codec_context
        image = np.asarray(cv2.resize(frame.image, (codec.width, codec.height)), np.uint8)
        picture = av.VideoFrame.from_ndarray(image, "rgb24")
        picture.pts, picture.time_base = round((frame.time - self.start) / TICK), TICK
        self._container.mux(stream.encode(picture))

    def finish(self) -> str:
        """The whole preview as a data URL."""
        if self._stream:
            self._container.mux(self._stream.encode())
        self._container.close()
        return "data:video/mp4;base64," + base64.b64encode(self._file.getvalue()).decode()

    def _open(self, first: Frame) -> av.VideoStream:
        options = {"preset": "superfast", "tune": "zerolatency", "crf": "29", "threads": "1"}
        stream = self._container.add_stream("libx264", 25, options=options)
        assert isinstance(stream, av.VideoStream)
        codec, sides = stream.codec_context, first.image.shape[:2]
        scale = min(1.0, PREVIEW_SIDE / max(sides))
        # H.264 takes even sizes only.
        codec.height, codec.width = (max(2, round(side * scale / 2) * 2) for side in sides)
        codec.time_base = TICK
        self._stream, self.start = stream, first.time
        return stream
