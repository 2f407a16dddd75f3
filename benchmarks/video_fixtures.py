"""What the benchmarks of the picture models run on."""

from pathlib import Path

import datasets
import torch
from transformers import VideoMAEConfig, VideoMAEForVideoClassification

from benchmarks.footage import pictures, write_video
from signscribe.models.videomae import write_stock_processor
from signscribe.processors import PictureProcessor


def sized_copies(paths: list[Path], size: tuple[int, int], folder: Path) -> list[Path]:
    """The clips as H.264 of this width and height."""
    copies = [folder / f"{index}-{size[1]}.mp4" for index in range(len(paths))]
    for path, copy in zip(paths, copies, strict=True):
        write_video(copy, pictures(path), size)
    return copies


def as_dataset(paths: list[Path]) -> datasets.Dataset:
    """Each clip is a word of its own."""
    names = [f"word {index}" for index in range(len(paths))]
    videos = [{"bytes": path.read_bytes(), "path": path.name} for path in paths]
    rows = datasets.Dataset.from_dict({"video": videos, "label": range(len(paths))})
    rows = rows.cast_column("label", datasets.ClassLabel(names=names))
    return rows.cast_column("video", datasets.Video(decode=False))


def random_videomae_base(folder: Path) -> Path:
    """A stock checkpoint of the full size. Speed and memory do not depend on its values."""
    torch.manual_seed(0)
    VideoMAEForVideoClassification(VideoMAEConfig(num_labels=100)).save_pretrained(folder)
    write_stock_processor(PictureProcessor(), folder)
    return folder
