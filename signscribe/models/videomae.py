"""The stock VideoMAE classifier, with the output that every encoder has."""

from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from signscribe.errors import ModelError
from signscribe.models.output import EncoderOutput
from signscribe.processors.pictures import PictureProcessor

STOCK_PROCESSOR_FILES = "*processor_config.json"
STILL = 0.1  # mean change of a patch's normalised values, below which it has not moved


class VideoMAEForVideoClassification(transformers.VideoMAEForVideoClassification):
    """It keeps the stock name and weights, so what it saves needs nothing from Signscribe."""

    skips_still = False  # an approximation, so it is on only where validation has confirmed it

    def forward(self, pixel_values: Tensor) -> EncoderOutput:  # type: ignore[override]
        """An embedding is the mean over the picture of one tubelet, usually two frames."""
        # The backbone may be in half precision. The head never is, so scores keep their digits.
        pixel_values = pixel_values.to(self.videomae.dtype)
        if self.skips_still:
            tokens = torch.stack([self._read_what_moves(clip) for clip in pixel_values])
        else:
            tokens = self.videomae(pixel_values).last_hidden_state
        steps = self.config.num_frames // self.config.tubelet_size
        embeddings = tokens.unflatten(1, (steps, -1)).mean(dim=2, dtype=torch.float32)
        if self.fc_norm is None:
            pooled = tokens[:, 0].float()
        else:
            embeddings, pooled = self.fc_norm(embeddings), self.fc_norm(embeddings.mean(dim=1))
        return EncoderOutput(embeddings=embeddings, logits=self.classifier(pooled))

    @property
    def patch_layer(self) -> torch.nn.Conv3d:
        return self.videomae.embeddings.patch_embeddings.projection

    def patches(self, pixel_values: Tensor) -> Tensor:
        """clips × steps × places × values: what each token is made from."""
        for axis, size in zip((1, 3, 4), self.patch_layer.kernel_size, strict=True):
            pixel_values = pixel_values.unfold(axis, size, size)
        return pixel_values.movedim(2, 4).flatten(4).flatten(2, 3)

    def _read_what_moves(self, clip: Tensor) -> Tensor:
        """All of a clip's tokens. A patch that has not moved repeats its place's last token."""
        (patches,) = self.patches(clip[None])
        read, last = torch.ones_like(patches[..., 0], dtype=torch.bool), patches[0]
        for step in range(1, len(patches)):
            read[step] = (patches[step] - last).abs().mean(dim=1) > STILL
            last = torch.where(read[step, :, None], patches[step], last)
        (tokens,) = self.videomae(clip[None], ~read.view(1, -1)).last_hidden_state
        numbers = read.flatten().cumsum(dim=0).view_as(read) - 1
        return tokens[(numbers * read).cummax(dim=0).values.flatten()]


def read_stock_processor(config: Any, folder: Path | None = None) -> PictureProcessor:
    """What a checkpoint's own files prescribe. Without any, ImageNet's mean and deviation."""
    sides = (
        config.image_size if isinstance(config.image_size, list | tuple) else [config.image_size]
    )
    if len(set(sides)) > 1:
        raise ModelError(f"{folder} reads pictures that are not square, which is not supported")
    if folder is None or not any(folder.glob(STOCK_PROCESSOR_FILES)):
        return PictureProcessor(config.num_frames, sides[0])
    try:
        stock: Any = transformers.VideoMAEVideoProcessor.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise ModelError(f"{folder} has damaged preprocessing settings: {error}") from error
    mean, std = (stock.image_mean, stock.image_std) if stock.do_normalize else ([0] * 3, [1] * 3)
    shorter_side = stock.size.get("shortest_edge") or sides[0]
    share = min(1.0, sides[0] / shorter_side)
    return PictureProcessor(config.num_frames, sides[0], list(mean), list(std), share)


def write_stock_processor(processor: PictureProcessor, folder: Path) -> None:
    """The settings that `pipeline("video-classification")` reads."""
    transformers.VideoMAEImageProcessor(
        size={"shortest_edge": round(processor.size / processor.crop_share)},
        crop_size={"height": processor.size, "width": processor.size},
        image_mean=list(processor.mean),
        image_std=list(processor.std),
    ).save_pretrained(folder)
