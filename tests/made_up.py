"""Landmarks, videos and datasets that hold no corpus data."""

import av
import datasets
import numpy as np

from signscribe import landmarks as parts
from signscribe.landmarks import Landmarks


def signer(word=0, seed=0, before=0.5, after=0.5, seconds=1.0, fps=15):
    """A figure whose right hand circles. Each `word` has a handshape and a place of its own."""
    habits, noise = np.random.default_rng(word), np.random.default_rng([word, seed])
    shape, place = habits.normal(0, 0.04, (21, 3)), habits.uniform(0.3, 0.6, 2)
    times = np.arange(0, before + seconds + after, 1 / fps)
    points = np.full((len(times), parts.POINT_COUNT, 3), np.nan, np.float32)
    points[:, parts.BODY, :2] = [
        [0.7, 0.5],
        [0.3, 0.5],
        [0.75, 0.8],
        [0.25, 0.8],
        [0.7, 1.1],
        [0.3, 1.1],
    ]
    points[:, parts.FACE, :2] = np.random.default_rng(0).normal([0.5, 0.3], 0.03, (14, 2))
    points[:, parts.BODY.start :, 2] = 0
    for frame, time in enumerate(times):
        if before <= time <= before + seconds:
            angle = 2 * np.pi * (time - before) / seconds
            center = [*(place + 0.1 * np.array([np.cos(angle), np.sin(angle)])), 0]
            points[frame, parts.RIGHT_HAND] = center + shape + noise.normal(0, 0.001, (21, 3))
    return Landmarks(times, points)


def stirring(seconds=1.5, reach=0.01, height=0.4):
    """A figure whose raised hand is there from the start, and hardly leaves its place."""
    landmarks = signer(before=0, after=0, seconds=seconds)
    hand = landmarks.points[0, parts.RIGHT_HAND].copy()
    hand[:, 1] += height - hand[:, 1].mean()
    landmarks.points[:, parts.RIGHT_HAND] = hand
    landmarks.points[:, parts.RIGHT_HAND, 0] += reach * np.sin(4 * landmarks.times)[:, None]
    return landmarks


def write_landmark_dataset(folder, words=4, train=6, validation=2, names=None):
    names = names or [f"word {index}" for index in range(words)]
    (folder / "data").mkdir(parents=True)
    for split, seeds in [("train", range(train)), ("validation", range(99, 99 + validation))]:
        rows = [
            {
                "label": word,
                "gloss": names[word],
                "video_id": f"{word}-{seed}",
                "signer_id": seed,
                "landmarks": signer(word, seed).to_dict(),
            }
            for word in range(len(names))
            for seed in seeds
        ]
        table = datasets.Dataset.from_list(rows).cast_column(
            "label", datasets.ClassLabel(names=names)
        )
        table.to_parquet(folder / "data" / f"{split}-00000-of-00001.parquet")
    return folder


def write_video(path, images, fps=25):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "libx264", rate=fps, options={"crf": "12", "preset": "ultrafast"}
        )
        stream.codec_context.height, stream.codec_context.width = images[0].shape[:2]
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    return path
