"""A clip → a fixed number of square, normalised pictures, for VideoMAE and MoViNet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from signscribe.clip import Clip
from signscribe.errors import ModelError
from signscribe.processors import views
from signscribe.processors.base import Inputs, Processor
from signscribe.span import signing_span
from signscribe.video import MAX_SIDE

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
WIDEST_FRAME = 2  # width over height; a wider frame is decoded with a little less detail

View = Literal["centre", "signer", "hands"]


@dataclass(frozen=True)
class PictureProcessor(Processor):
    """With the default `view` and `within_span`, it does what `transformers` does."""

    num_frames: int = 16
    size: int = 224
    mean: Sequence[float] = IMAGENET_MEAN
    std: Sequence[float] = IMAGENET_STD
    crop_share: float = 1.0  # of the shorter side, that the centre view keeps
    view: View = "centre"
    within_span: bool = False  # whether frames come only from where the hands are up

    needs_pictures = True

    def __post_init__(self) -> None:
        if self.view not in get_args(View):
            raise ModelError(f"The view must be one of {', '.join(get_args(View))}: {self.view}")
        if self.num_frames < 1 or self.size < 2:
            raise ModelError("A model needs at least 1 frame, of at least 2 pixels a side")

    @property
    def needs_landmarks(self) -> bool:
        return self.within_span or self.view != "centre"

    def __call__(self, clip: Clip) -> Inputs:
        """`pixel_values` is frames × 3 × size × size."""
        return self.inputs(self.pictures(clip, self.times(clip, self.num_frames)))

    def times(self, clip: Clip, count: int) -> np.ndarray:
        """Moments spread evenly over the part of the clip that the model reads."""
        span = signing_span(clip.tracked()) if self.within_span else None
        return np.linspace(*(span or clip.extent()), count)

    def pictures(self, clip: Clip, times: np.ndarray) -> np.ndarray:
        """times × size × size × 3, uint8. With nobody in sight, every view is the centre."""
        if self.view == "centre" or not clip.tracked().person_seen.any():
            frames = _frames(clip, times, self.size / self.crop_share)
            return views.centre_crop(frames, self.size, self.crop_share)
        tiles = views.signer_tiles(clip.tracked(), times, self.size, self.view == "hands")
        frames = _frames(clip, times, max(tile.height_needed for tile in tiles))
        return views.compose(frames, tiles, self.size)

    def inputs(self, pictures: np.ndarray) -> Inputs:
        values = pictures.transpose(0, 3, 1, 2).astype(np.float32, order="C")
        scale, offset = self.normalization
        values *= scale
        values += offset
        return {"pixel_values": values}

    @property
    def normalization(self) -> np.ndarray:
        """What to multiply each uint8 channel by, and then add: 2 × 3 × 1 × 1."""
        mean, std = np.array(self.mean), np.array(self.std)
        return np.array([1 / (255 * std), -mean / std], np.float32)[:, :, None, None]


def _frames(clip: Clip, times: np.ndarray, height: float) -> np.ndarray:
    """The decoder scales large frames down, which is far cheaper than doing so afterwards."""
    return clip.frames_at(times, min(MAX_SIDE, math.ceil(height * WIDEST_FRAME)))
