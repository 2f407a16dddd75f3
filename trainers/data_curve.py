"""Train the translator on growing subsets of a dataset, and plot its score against their size."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from hub_datasets.opening import open_dataset
from signscribe.errors import SignscribeError
from signscribe.files import refuse_existing, replacing
from signscribe.hub import read_json
from signscribe.options import option, run
from trainers import translator
from trainers.translator_options import TranslatorOptions

FIGURES_FILE, PLOT_FILE = "curve.json", "curve.png"
CURVES = {
    "words": {"accuracy": "word accuracy", "joined_accuracy": "the encoder's top-1"},
    "sentences": {
        "bleu": "BLEU",
        "joined_bleu": "the encoder's words, joined",
        "shuffled_bleu": "videos shuffled",
    },
}


@dataclasses.dataclass(kw_only=True)
class CurveOptions(TranslatorOptions):
    num_train_epochs: float = 5
    size_step: int = option(2000, "rows by which each subset outgrows the last")


def main(options: CurveOptions) -> None:
    """Each subset is a run of its own in `output_dir`, so a stopped experiment resumes."""
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise SignscribeError("The data-size experiment runs in one process")
    if options.push_to_hub or options.resume_from_checkpoint or options.size_step < 1:
        raise SignscribeError(
            "The data-size experiment needs --size_step above 0, "
            "and takes neither --push_to_hub nor --resume_from_checkpoint"
        )
    folder, splits = Path(options.output_dir), open_dataset(options.dataset)
    if not {"train", "validation"} <= set(splits):
        raise SignscribeError(f"{options.dataset} needs a train and a validation split")
    most = min(len(splits["train"]), options.max_train_samples or len(splits["train"]))
    sizes = [*range(options.size_step, most, options.size_step), most]
    if not options.overwrite_output_dir and not (folder / f"rows-{sizes[0]}").is_dir():
        refuse_existing(folder, "--overwrite_output_dir")

    points = []
    for size in sizes:
        place = folder / f"rows-{size}"
        translator.main(dataclasses.replace(options, output_dir=str(place), max_train_samples=size))
        report = read_json(place / "report-validation.json")
        points.append({"train_rows": size} | report["metrics"])
    with replacing(folder / FIGURES_FILE) as draft:
        draft.write_text(json.dumps(points, indent=1))
    with replacing(folder / PLOT_FILE) as draft:
        plot(points, CURVES[report["task"]]).savefig(draft, dpi=120)
    print(f"Wrote {folder / PLOT_FILE}")


def plot(points: list[dict[str, Any]], curves: dict[str, str]) -> Figure:
    figure = Figure((6.4, 4), layout="constrained")
    axes, sizes = figure.subplots(), [point["train_rows"] for point in points]
    for (metric, label), style in zip(curves.items(), ("o-", "--", ":"), strict=False):
        axes.plot(sizes, [point[metric] for point in points], style, label=label)
    score = next(iter(curves.values()))
    axes.set(xlabel="training rows", ylabel=f"{score} on {points[0]['clips']:,} validation clips")
    axes.set(xlim=0, ylim=0)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


if __name__ == "__main__":
    run(main, CurveOptions)
