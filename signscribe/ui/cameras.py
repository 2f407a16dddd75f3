"""The visitors' cameras. Frames arrive one at a time, in memory, and are never stored.

The page sends a frame only when the last one is answered, so a busy server gets fewer frames
and never builds a delay.
"""

import base64
import io
import math
import secrets
import threading
import time
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from signscribe.errors import SignscribeError
from signscribe.live import LiveSession
from signscribe.recognizer import Recognition
from signscribe.tracking import TRACKING_FPS
from signscribe.ui.widgets import Fields, points_json, recognition_json
from signscribe.video import Frame

MAX_CAMERAS = 12
MAX_SIDE = 640  # pixels
IDLE_SECONDS = 30  # after which a camera that sends nothing is forgotten


@dataclass
class Camera:
    session: LiveSession
    used: float = field(default_factory=time.monotonic)
    last_frame: float = -math.inf
    last_sign: Recognition | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Cameras:
    """Each is reached only by a token that its own visitor was given."""

    def __init__(self) -> None:
        self._open: dict[str, Camera] = {}
        self._lock = threading.Lock()

    def open(self, session: LiveSession) -> Fields:
        token = secrets.token_urlsafe()
        with self._lock:
            if len(self._open) >= MAX_CAMERAS:
                raise SignscribeError(f"{MAX_CAMERAS} cameras are already on: try again soon")
            self._open[token] = Camera(session)
        self._expire(token)
        return {"camera": token, "fps": TRACKING_FPS, "side": MAX_SIDE}

    def close(self, request: Fields) -> Fields:
        self._open.pop(str(request.get("camera")), None)
        return {}

    def see(self, request: Fields) -> Fields:
        camera = self._open.get(str(request.get("camera")))
        if camera is None:
            return {"expired": True}
        frame = _frame(request)
        with camera.lock:
            if frame.time <= camera.last_frame:
                raise SignscribeError("A camera's frames must come in order")
            camera.used, camera.last_frame = time.monotonic(), frame.time
            points, hint, segments = camera.session(frame)
            if segments:
                camera.last_sign = segments[-1].recognition
        signs = [segment.to_dict() | recognition_json(segment.recognition) for segment in segments]
        return {"points": points_json(points[:, :2]), "hint": hint, "segments": signs}

    def last_sign(self, request: Fields) -> Recognition:
        camera = self._open.get(str(request.get("camera")))
        if camera is None or camera.last_sign is None:
            raise SignscribeError("The camera has seen no sign yet")
        return camera.last_sign

    def _expire(self, token: str) -> None:
        """A closed page says no goodbye."""
        camera = self._open.get(token)
        if camera and time.monotonic() - camera.used < IDLE_SECONDS:
            timer = threading.Timer(IDLE_SECONDS, self._expire, [token])
            timer.daemon = True
            timer.start()
        else:
            self._open.pop(token, None)


def _frame(request: Fields) -> Frame:
    try:
        seconds = float(request["time"])
        picture = Image.open(io.BytesIO(base64.b64decode(request["picture"])), formats=["JPEG"])
        if max(picture.size) > MAX_SIDE or not 0 <= seconds < 1e7:
            raise ValueError("out of range")
        return Frame(seconds, np.asarray(picture.convert("RGB")))
    except (KeyError, TypeError, ValueError, OSError, Image.DecompressionBombError) as error:
        raise SignscribeError(
            f"A camera's frame must be a JPEG of at most {MAX_SIDE} pixels a side, with its time"
        ) from error
