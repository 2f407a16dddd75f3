"""The options that the two picture encoders share."""

import dataclasses
import os
from typing import Any, Literal

from signscribe.errors import SignscribeError
from signscribe.options import option
from signscribe.processors import PictureProcessor
from trainers.options import TrainingOptions

WORKERS = min(8, (os.cpu_count() or 1) // 3)

SHARES = ("horizontal_flip", "autocontrast", "inversion", "grayscale", "label_smoothing_factor")
STRENGTHS = ("rotation", "shift", "elastic_alpha", "distortion", "color_jitter", "mixup_alpha")


@dataclasses.dataclass(kw_only=True)
class PictureOptions(TrainingOptions):
    dataloader_num_workers: int = WORKERS

    num_frames: int | None = option(None, "default: the checkpoint's")
    image_size: int | None = option(None, "default: the checkpoint's")
    view: Literal["centre", "signer", "hands"] | None = option(
        None, "the middle square, a crop around the signer, or that below both hands enlarged"
    )
    frame_choice: Literal["even", "random", "span"] | None = option(
        None, "span is random within where the hands are up; default: random, or the checkpoint's"
    )
    min_clip_share: float = option(0.8, "random frames span at least this share of a clip")

    horizontal_flip: float = option(0.4, "the share of clips that are mirrored")
    rotation: float = option(10.0, "the largest turn, in degrees")
    zoom: float = option(0.0, "the largest change of scale, as a share")
    shift: float = option(0.0, "the largest move, as a share of the side")
    elastic_alpha: float = option(30.0, "the strength of the elastic transform")
    distortion: float = option(0.1, "the deviation of one number added to the normalised clip")
    autocontrast: float = option(0.2, "the share of frames whose contrast is stretched")
    inversion: float = option(0.3, "the share of frames that are inverted")
    grayscale: float = option(0.0, "the share of frames that lose their colour")
    color_jitter: float = option(0.0, "the largest change of brightness, contrast and saturation")

    mixup_alpha: float = option(0.0, "0 turns mixup off")
    label_smoothing_factor: float = 0.1
    landmark_weight: float = option(0.0, "of a loss for predicting the tracker's hands")
    teacher_weight: float = option(0.0, "of a loss for predicting the teacher's embedding")
    teacher: str | None = option(None, "a folder or Hub id; default: the landmark model")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check(SHARES, 0, 1)
        self.check(("zoom",), 0, 0.9)
        self.check(("min_clip_share",), 0.1, 1)
        self.check((*STRENGTHS, "landmark_weight", "teacher_weight"), 0)
        self.check(("shift",), 0, 1)
        self.check(("num_frames", "image_size"), 1)
        if self.teacher and not self.teacher_weight:
            raise SignscribeError("--teacher has no effect without --teacher_weight")

    def processor(self, start: PictureProcessor) -> PictureProcessor:
        """A checkpoint's processor, with what these options change."""
        changes: dict[str, Any] = {
            "num_frames": self.num_frames,
            "size": self.image_size,
            "view": self.view,
            "within_span": self.frame_choice and self.frame_choice == "span",
        }
        return dataclasses.replace(start, **{k: v for k, v in changes.items() if v is not None})
