"""Small videos whose pictures say where they came from, and ways to read a dataset back."""

import av
import datasets
import numpy as np

from signscribe.video import read_frames

LEVELS_A_SECOND = 10


def write_video(path, seconds=0.4, *, mark=0, fps=25, size=(64, 48), codec="libx264"):
    """The left half brightens with time. The right half is noise that depends on `mark`."""
    width, height = size
    noise = np.random.default_rng(mark).integers(0, 256, (4, 4, 3), np.uint8)
    noise = noise.repeat(height // 4, 0).repeat(width // 8, 1)
    images = []
    for number in range(round(seconds * fps)):
        clock = np.full_like(noise, round(number / fps * LEVELS_A_SECOND) % 256)
        images.append(np.hstack([clock, noise]))
    return write_images(path, images, fps, codec)


def write_images(path, images, fps, codec="libx264"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        options = {"preset": "ultrafast", "crf": "12", "g": "50"} if codec == "libx264" else {}
        track = container.add_stream(codec, fps, options)
        picture = track.codec_context
        picture.height, picture.width, picture.pix_fmt = *images[0].shape[:2], "yuv420p"
        for image in images:
            container.mux(track.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(track.encode())
    return path


def word_folders(root, counts):
    """`counts` maps a folder to its number of clips. No two clips are alike."""
    places = [f"{folder}/{n}.mp4" for folder, count in counts.items() for n in range(count)]
    for mark, place in enumerate(places):
        write_video(root / place, mark=mark)
    return root


def pictures(video):
    source = video["video"]["bytes"] if isinstance(video, dict) else video
    return np.stack([frame.image for frame in read_frames(source)])


def times_shown(video):
    """The source's time at a clip's first and last picture, to about 0.2 seconds."""
    return tuple(pictures(video)[[0, -1], 8:16, 4:12].mean(axis=(1, 2, 3)) / LEVELS_A_SECOND)


def load(folder):
    return datasets.load_dataset(str(folder), cache_dir=str(folder.parent / "datasets-cache"))


def all_rows(folder):
    return [row | {"split": name} for name, split in load(folder).items() for row in split]


def files_in(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
