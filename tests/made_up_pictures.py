"""Videos of the made-up signer, datasets of them, and tiny picture models."""

import cv2
import datasets
import numpy as np
import torch
import transformers

from signscribe import landmarks as parts
from signscribe.models.movinet import VARIANTS, MoViNetConfig, MoViNetModel
from signscribe.video import Frame
from tests.made_up import signer, write_video

TINY_VIDEOMAE = {
    "num_labels": 5,
    "image_size": 32,
    "num_frames": 4,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}
HAND_COLOUR = (250, 40, 40)


def drawn(landmarks, height=64, width=64, colour=HAND_COLOUR):
    """Frames with a disc where the right hand is."""
    frames = []
    for time, points in zip(landmarks.times, landmarks.points, strict=True):
        image = np.full((height, width, 3), 90, np.uint8)
        if not np.isnan(hand := points[parts.RIGHT_HAND, :2] * height).any():
            middle = (hand.min(axis=0) + hand.max(axis=0)) / 2
            cv2.circle(image, middle.round().astype(int).tolist(), height // 10, colour, -1)
        frames.append(Frame(time, image))
    return frames


def word_row(folder, word, seed):
    landmarks = signer(word, seed)
    frames = drawn(landmarks, colour=np.roll(HAND_COLOUR, word).tolist())
    path = write_video(folder / f"{word}-{seed}.mp4", [frame.image for frame in frames], fps=15)
    return video_row(path, f"word {word}") | {"signer_id": seed, "landmarks": landmarks.to_dict()}


def video_row(path, gloss):
    video = {"bytes": path.read_bytes(), "path": path.name}
    return {"video": video, "gloss": gloss, "video_id": path.stem}


def write_words(folder, **splits):
    """A dataset of these rows for each split, labelled by their glosses."""
    names = sorted({row["gloss"] for rows in splits.values() for row in rows})
    for split, rows in splits.items():
        table = datasets.Dataset.from_list([r | {"label": names.index(r["gloss"])} for r in rows])
        table = table.cast_column("label", datasets.ClassLabel(names=names))
        if "video" in table.column_names:
            table = table.cast_column("video", datasets.Video(decode=False))
        table.to_parquet(folder / "data" / f"{split}-00000-of-00001.parquet")
    return str(folder)


def stock_videomae(folder, kind=transformers.VideoMAEForVideoClassification, **settings):
    """Saved by plain `transformers`, with biases that are not zero and an unusual mean."""
    torch.manual_seed(0)
    model = kind(transformers.VideoMAEConfig(**TINY_VIDEOMAE | settings)).eval()
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(weight, std=0.5)
    model.save_pretrained(folder)
    transformers.VideoMAEImageProcessor(
        size={"shortest_edge": 32},
        crop_size={"height": 32, "width": 32},
        image_mean=[0.2, 0.4, 0.6],
        image_std=[0.3, 0.2, 0.1],
    ).save_pretrained(folder)
    return model


def random_movinet(variant="mini", size=32, **settings):
    """With its norms' statistics measured, so that a change of input reaches the output."""
    torch.manual_seed(0)
    model = MoViNetModel(MoViNetConfig(**VARIANTS[variant], image_size=size, **settings))
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1
    with torch.no_grad():
        model(torch.randn(2, 4, 3, size, size))
    return model.eval()
