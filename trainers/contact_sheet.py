"""Draw training clips beside their augmented forms, to check that the signs survive.

It takes the options and config files of trainers/videomae.py and trainers/movinet.py.
"""

import dataclasses
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hub_datasets.opening import open_dataset
from signscribe.errors import SignscribeError
from signscribe.files import refuse_existing, replacing
from signscribe.options import option, required, run
from signscribe.processors import PictureProcessor
from trainers.batches import seed_everything
from trainers.clips import Clips
from trainers.frame_cache import FrameCache
from trainers.movinet import MoViNetOptions
from trainers.picture_augmentation import Augmentation
from trainers.pictures import training_sample
from trainers.videomae import VideoMAEOptions

COLUMNS = 16  # the most frames shown of a clip
FRAME_INCHES, LABEL_INCHES = 1.1, 1.3


@dataclasses.dataclass(kw_only=True)
class SheetOptions(VideoMAEOptions, MoViNetOptions):
    output: str = required("the PNG file to write")
    overwrite: bool = False
    clips: int = option(4, "how many clips to draw")
    draws: int = option(2, "how many augmented forms of each")
    output_dir: str = option("", "not used here")
    model_name_or_path: str = option("", "not used here")


def strips(options: SheetOptions) -> list[tuple[str, np.ndarray]]:
    """A caption and frames × height × width × 3 values from 0 to 1, for each line of the sheet."""
    processor, splits = options.processor(PictureProcessor()), open_dataset(options.dataset)
    clips = Clips(splits["train"], processor) if "train" in splits else None
    if not clips or "gloss" not in clips.rows.column_names:
        raise SignscribeError(f"{options.dataset} has no train split with videos of words")
    frames, augmentation = FrameCache(clips, processor), Augmentation(options)
    scale, offset = processor.normalization
    seed_everything(options.seed)
    lines = []
    for row in np.random.permutation(len(clips))[: options.clips].tolist():
        lines.append((clips.rows["gloss"][row], frames.even(row).pictures / 255))
        for mirrored in (np.random.rand(options.draws) < options.horizontal_flip).tolist():
            clip = augmentation(training_sample(frames, row, options).pictures, mirrored)
            values = augmentation.normalize(clip[None], processor.normalization)[0].numpy()
            shown = ((values - offset) / scale / 255).clip(0, 1).transpose(0, 2, 3, 1)
            lines.append(("augmented", shown))
    return lines


def main(options: SheetOptions) -> None:
    options.check(("clips", "draws"), 1)
    if not options.overwrite:
        refuse_existing(Path(options.output))
    lines = strips(options)
    count = len(lines[0][1])
    shown = np.linspace(0, count - 1, min(count, COLUMNS)).round().astype(int)
    size = LABEL_INCHES + FRAME_INCHES * len(shown), FRAME_INCHES * len(lines)
    figure = Figure(size, layout="constrained")
    for axes, (caption, frames) in zip(figure.subplots(len(lines)), lines, strict=True):
        axes.imshow(np.hstack(list(frames[shown])))
        axes.set(xticks=[], yticks=[])
        axes.set_ylabel(caption, rotation=0, ha="right", va="center", parse_math=False)
    with replacing(Path(options.output)) as draft:
        figure.savefig(draft, format="png")
    print(f"Wrote {options.output}")


if __name__ == "__main__":
    run(main, SheetOptions)
