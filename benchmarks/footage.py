"""Real clips, joined into the longer videos that the app's benchmarks and tests need."""

import itertools
from collections.abc import Container, Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from benchmarks.tracker_speed import framed
from hub_datasets.opening import open_dataset
from signscribe.boundaries import sign_core
from signscribe.clip import Clip
from signscribe.processors import LandmarkProcessor
from signscribe.span import signing_span
from signscribe.video import Source, read_frames
from trainers.clips import Clips

FPS = 25


class Example(NamedTuple):
    gloss: str
    signer: int
    clip: Clip
    span: tuple[float, float]  # from the hands' first movement above the waist to their last
    core: tuple[float, float]  # the same without their lifting and lowering


def examples(
    dataset: str, split: str, count: int | None = None, without: Container[str] = ()
) -> list[Example]:
    """A split's clips that show signing, in a fixed random order."""
    clips = Clips(open_dataset(dataset)[split], LandmarkProcessor())
    glosses, signers = list(clips.rows["gloss"]), list(clips.rows["signer_id"])
    found = (
        Example(glosses[row], signers[row], clip, span, sign_core(clip.tracked(), span))
        for row in np.random.default_rng(0).permutation(len(clips))
        if glosses[row] not in without and (span := signing_span((clip := clips[row]).tracked()))
    )
    return list(itertools.islice(found, count))


def in_one_split(clips: Clips) -> np.ndarray:
    """The rows whose clip stands in no other split, and so was not trained on."""
    return np.flatnonzero(~np.array(clips.rows["duplicate_across_splits"]))


def pictures(video: Source, start: float = 0.0, end: float = np.inf) -> list[np.ndarray]:
    return [frame.image for frame in read_frames(video, start=start, end=end + 0.5 / FPS)]


def write_video(
    path: Path, images: Iterable[np.ndarray], size: tuple[int, int], slowness: int = 1
) -> None:
    """H.264, or for a `.y4m` path the raw frames that Chromium plays as a camera."""
    raw = path.suffix == ".y4m"
    with av.open(str(path), "w") as container:
        options = {} if raw else {"preset": "veryfast", "crf": "20"}
        rate = Fraction(FPS, slowness)
        stream = container.add_stream("rawvideo" if raw else "libx264", rate, options=options)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "yuv420p"
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(framed(image, *size), "rgb24")))
        container.mux(stream.encode())


def joined(videos: Sequence[Source], rest: float = 0.0) -> Iterator[np.ndarray]:
    """Each video in turn, after `rest` seconds of its own first picture."""
    for video in videos:
        images = pictures(video)
        yield from [images[0]] * round(rest * FPS) + images
