"""The stock VideoMAE classifier, with the output that every encoder has."""

from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from signscribe.errors import ModelError
from signscribe.models import token_merging
from signscribe.models.output import EncoderOutput, relative_error
from signscribe.processors.pictures import PictureProcessor

STOCK_PROCESSOR_FILES = "*processor_config.json"
MERGING_ERROR = 0.1  # of the logits' spread, by which merging may move them in its trial


class VideoMAEForVideoClassification(transformers.VideoMAEForVideoClassification):
    """It keeps the stock name and weights, so what it saves needs nothing from Signscribe."""

    merges_still: bool | None = False

    def merge_still_patches(self, merge: bool | None) -> None:
        """Turn the approximation of `token_merging` on or off. None leaves it to a trial."""
        self.merges_still = merge
        if merge is not False:
            self.set_attn_implementation(token_merging.ATTENTION)

    def forward(self, pixel_values: Tensor) -> EncoderOutput:  # type: ignore[override]
        """An embedding is the mean over the picture of one tubelet, usually two frames."""
        # A clip in which most patches move would pass for lack of anything to merge.
        if self.merges_still is None and self._moving(pixel_values[0]).float().mean() < 0.5:
            exact, merged = (self._read(pixel_values[:1], merge) for merge in (False, True))
            self.merges_still = relative_error(merged["logits"], exact["logits"]) <= MERGING_ERROR
            if len(pixel_values) == 1:
                return merged if self.merges_still else exact
        return self._read(pixel_values, bool(self.merges_still))

    def _read(self, pixel_values: Tensor, merge: bool) -> EncoderOutput:
        # The backbone may be in half precision. The head never is, so scores keep their digits.
        pixel_values = pixel_values.to(self.videomae.dtype)
        if merge:
            tokens = torch.stack([self._read_merged(clip) for clip in pixel_values])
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

    def _moving(self, clip: Tensor) -> Tensor:
        return token_merging.moving_patches(self.patches(clip[None].float())[0])

    def _read_merged(self, clip: Tensor) -> Tensor:
        backbone = self.videomae
        (tokens,) = backbone.embeddings(clip[None], None)
        tokens = token_merging.run_merged(list(backbone.encoder.layer), tokens, self._moving(clip))
        return tokens if backbone.layernorm is None else backbone.layernorm(tokens)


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
