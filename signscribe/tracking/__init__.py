"""Frames → landmarks, with Google's MediaPipe networks on LiteRT."""

from signscribe.tracking.networks import Networks
from signscribe.tracking.tracker import TRACKING_FPS, Tracker, track

__all__ = ["TRACKING_FPS", "Networks", "Tracker", "track"]
