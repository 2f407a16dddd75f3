"""Fine-tune VideoMAE on a dataset of words."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from transformers import VideoMAEConfig

from signscribe.errors import ModelError, SignscribeError
from signscribe.hub import read_json, resolve
from signscribe.models.loading import load_processor, load_weights
from signscribe.models.videomae import (
    VideoMAEForVideoClassification,
    read_stock_processor,
    write_stock_processor,
)
from signscribe.options import option, run
from signscribe.processors import PictureProcessor
from trainers.loop import train
from trainers.picture_options import PictureOptions
from trainers.pictures import PictureRecipe

HEAD = ("classifier.", "fc_norm.")  # a checkpoint that was only pretrained has none
WHITENING_CLIPS, WHITENING_PATCHES = 128, 8192
WHITENING_FLOOR = 0.5  # a variance; components well below it are noise, and stay small
MERGING_COST = 0.01  # of validation top-1, that merging still patches may lose
MERGING_CLIPS = 100  # fewer cannot show such a loss

STOCK = "It is a stock VideoMAE, which the video-classification pipeline of transformers runs too."
NEEDS_TRACKER = (
    "It is a stock VideoMAE, but its frames are chosen or cropped by Signscribe's tracker. The"
    " video-classification pipeline of transformers lacks that step, and will give wrong answers."
)


@dataclasses.dataclass(kw_only=True)
class VideoMAEOptions(PictureOptions):
    num_train_epochs: float = 30
    per_device_train_batch_size: int = 4
    gradient_accumulation_steps: int = 2
    learning_rate: float = 3e-4
    weight_decay: float = 0.05

    model_name_or_path: str = option("MCG-NJU/videomae-base-finetuned-kinetics", "folder or Hub id")
    from_scratch: bool = option(False, "start from random weights, not from a checkpoint")
    config_overrides: str = option("", "such as hidden_size=192,num_hidden_layers=4")
    layer_decay: float = option(0.75, "each layer's rate as a share of the next one's")
    gradient_checkpointing: bool = option(False, "less memory, for slower steps")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check(("layer_decay",), 0, 1)


class VideoMAERecipe(PictureRecipe):
    options: VideoMAEOptions
    encoder: VideoMAEForVideoClassification

    def __init__(self, options: VideoMAEOptions, accelerator: Accelerator) -> None:
        with accelerator.main_process_first():
            model, processor = starting_point(options)
        if options.gradient_checkpointing:
            model.activation_checkpointing_enable({"use_reentrant": False})
        super().__init__(options, accelerator, model, options.processor(processor))
        if options.from_scratch:
            self._whiten_patches()

    @torch.no_grad()
    def _whiten_patches(self) -> None:
        """Fix the first layer to the patches' principal components, scaled alike.

        Left to learn, it follows the colours of walls and clothes, which drown shape and position.
        """
        layer = self.encoder.patch_layer
        clips = self.plain_clips(np.random.permutation(self.train_size)[:WHITENING_CLIPS])
        patches = self.encoder.patches(clips).flatten(0, 2)
        patches = patches[torch.randperm(len(patches))[:WHITENING_PATCHES]]
        _, lengths, axes = torch.pca_lowrank(patches, min(layer.out_channels, *patches.shape))
        scaled = (axes / (lengths**2 / len(patches) + WHITENING_FLOOR).sqrt()).T
        layer.weight.flatten(1)[: len(scaled)] = scaled
        layer.bias = torch.nn.Parameter(-layer.weight.flatten(1) @ patches.mean(dim=0))
        layer.requires_grad_(False)

    def optimizer(self) -> torch.optim.Optimizer:
        """AdamW, with lower rates for the earlier layers of a pretrained backbone."""
        options, backbone = self.options, self.encoder.get_submodule("videomae")
        layers = [
            backbone.get_submodule("embeddings"),
            *backbone.get_submodule("encoder.layer").children(),
        ]
        decay = 1.0 if options.from_scratch else options.layer_decay
        shares = {
            weight: decay ** (len(layers) - depth)
            for depth, layer in enumerate(layers)
            for weight in layer.parameters()
        }
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for weight in reversed(list(self.model.parameters())):  # the first group's rate is logged
            rate = options.learning_rate * shares.get(weight, 1.0)
            groups.setdefault((rate, options.weight_decay * (weight.dim() > 1)), []).append(weight)
        return torch.optim.AdamW(
            [
                {"params": weights, "lr": lr, "weight_decay": wd}
                for (lr, wd), weights in groups.items()
            ]
        )

    def validate(self) -> dict[str, float]:
        """Also finds whether this model can merge still patches, and records that in its config."""
        metrics, harmless = super().validate(), False
        if len(self.validation_clips) >= MERGING_CLIPS:
            self.encoder.merge_still_patches(True)
            metrics["top1_merged"] = super().validate()["top1"]
            self.encoder.merge_still_patches(False)
            harmless = metrics["top1_merged"] >= metrics["top1"] - MERGING_COST
        self.encoder.config.skip_still_patches = harmless
        return metrics

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_stock_processor(self.processor, folder)

    def card_facts(self) -> dict[str, Any]:
        return {
            "base_model": None if self.options.from_scratch else self.options.model_name_or_path,
            "description": NEEDS_TRACKER if self.processor.needs_landmarks else STOCK,
        }


def starting_point(
    options: VideoMAEOptions,
) -> tuple[VideoMAEForVideoClassification, PictureProcessor]:
    if options.from_scratch:
        config = _adjusted(VideoMAEConfig(), options)
        return VideoMAEForVideoClassification(config), read_stock_processor(config)
    folder = resolve(options.model_name_or_path)
    stored = read_json(folder / "config.json")
    if stored.get("model_type") != VideoMAEConfig.model_type:
        raise ModelError(f"{options.model_name_or_path} is not a VideoMAE checkpoint")
    config = _adjusted(VideoMAEConfig.from_dict(stored), options)
    model = load_weights(VideoMAEForVideoClassification, folder, HEAD, config=config)
    processor = load_processor(model, folder)
    assert isinstance(processor, PictureProcessor)
    return model, processor


def _adjusted(config: Any, options: VideoMAEOptions) -> VideoMAEConfig:
    if "VideoMAEForPreTraining" in (config.architectures or []):
        config.use_mean_pooling = True  # it has no class token to read a word from
    config.num_frames = options.num_frames or config.num_frames
    config.image_size = options.image_size or config.image_size
    if options.config_overrides:
        before = config.num_frames, config.image_size
        try:
            config.update_from_string(options.config_overrides)
        except (TypeError, ValueError) as error:
            raise SignscribeError(f"--config_overrides cannot be applied: {error}") from error
        if (config.num_frames, config.image_size) != before:
            raise SignscribeError("Use --num_frames and --image_size, not --config_overrides")
    for whole, part in [
        ("num_frames", "tubelet_size"),
        ("image_size", "patch_size"),
        ("hidden_size", "num_attention_heads"),
    ]:
        size, unit = getattr(config, whole), getattr(config, part)
        if isinstance(size, int) and isinstance(unit, int) and (unit < 1 or size % unit):
            raise SignscribeError(f"{whole} must be a multiple of {part}, {unit}, and is {size}")
    return config


def main(options: VideoMAEOptions) -> None:
    train(VideoMAERecipe, options)


if __name__ == "__main__":
    run(main, VideoMAEOptions)
