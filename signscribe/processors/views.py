"""Which parts of each frame a picture model is shown."""

from typing import NamedTuple

import cv2
import numpy as np

from signscribe.landmarks import RAISED_DEPTH, SHOULDERS, Landmarks

# In shoulder widths.
SIGNER_SIDE = 2.4  # from above the head to where the hands come to rest
HAND_SIDE = 0.8


class Tile(NamedTuple):
    """A square of each frame, and the place in the model's picture that it fills."""

    centres: np.ndarray  # frames × (x, y), in picture heights; NaN leaves the place black
    side: float  # in picture heights
    rows: slice
    columns: slice

    @property
    def height_needed(self) -> float:
        """The frame height, in pixels, beyond which the tile gains no detail."""
        return (self.columns.stop - self.columns.start) / self.side


def signer_tiles(landmarks: Landmarks, times: np.ndarray, size: int, hands: bool) -> list[Tile]:
    """A steady crop around the signer; with `hands`, below their raised hands, enlarged."""
    shoulders = landmarks.points[landmarks.person_seen, SHOULDERS, :2]
    width = max(float(np.median(np.linalg.norm(np.diff(shoulders, axis=1), axis=2))), 0.01)
    neck = np.median(shoulders.mean(axis=1), axis=0)
    centre = neck + np.array([0, RAISED_DEPTH - SIGNER_SIDE / 2]) * width
    top = size // 2 if hands else 0
    steady = np.tile(centre, (len(times), 1))
    tiles = [Tile(steady, SIGNER_SIDE * width, slice(top, size), slice(0, size))]
    if hands:
        now = landmarks.at(times)
        joints = now.hands[..., :2]
        middles = (joints.min(axis=2) + joints.max(axis=2)) / 2
        middles[~now.hands_raised] = np.nan
        # Each hand is on the side where the camera sees it, so mirroring commutes with the view.
        for hand, columns in enumerate([slice(size - top, size), slice(0, top)]):
            tiles.append(Tile(middles[:, hand], HAND_SIDE * width, slice(0, top), columns))
    return tiles


def compose(frames: np.ndarray, tiles: list[Tile], size: int) -> np.ndarray:
    pictures = np.zeros((len(frames), size, size, 3), np.uint8)
    height = frames.shape[1]
    for tile in tiles:
        side = int(np.clip(round(tile.side * height), 1, 3 * height))
        for frame, picture, centre in zip(frames, pictures, tile.centres, strict=True):
            if np.isfinite(centre).all():
                left, top = np.round(centre * height - side / 2).astype(int)
                place = picture[tile.rows, tile.columns]
                place[:] = _resized(_square(frame, left, top, side), *place.shape[:2])
    return pictures


def centre_crop(frames: np.ndarray, size: int, share: float) -> np.ndarray:
    """The middle square, whose side is `share` of the frames' shorter side."""
    height, width = frames.shape[1:3]
    side = max(1, round(min(height, width) * share))
    left, top = (width - side) // 2, (height - side) // 2
    return np.stack([_resized(_square(frame, left, top, side), size, size) for frame in frames])


def _square(frame: np.ndarray, left: int, top: int, side: int) -> np.ndarray:
    """Black where it reaches past the frame."""
    inside = frame[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
    if inside.shape[:2] == (side, side):
        return inside
    square = np.zeros((side, side, 3), np.uint8)
    square[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return square


def _resized(image: np.ndarray, height: int, width: int) -> np.ndarray:
    # Averaging is several times slower, and only a steep reduction needs it.
    steep = len(image) > 1.4 * height
    method = cv2.INTER_AREA if steep else cv2.INTER_LINEAR
    return cv2.resize(image, (width, height), interpolation=method)
