"""Score a model on one split of a dataset, and write the figures as JSON and as a page."""

import json
from pathlib import Path
from typing import Any

from accelerate import Accelerator, PartialState

from hub_datasets.opening import open_dataset
from signscribe.encoder import DEFAULT_MODEL
from signscribe.errors import SignscribeError
from signscribe.files import refuse_existing, replacing
from signscribe.options import run
from trainers.report_options import ReportOptions
from trainers.sentence_page import sentence_page
from trainers.sentence_report import score_sentences, wants_sentences
from trainers.word_page import word_page
from trainers.word_report import score_words


def write_report(options: ReportOptions) -> dict[str, Any]:
    """Every process calls this, and gets the same figures."""
    if not options.overwrite_output_dir:
        for suffix in ("json", "html"):
            refuse_existing(options.path(suffix), "--overwrite_output_dir")
    with PartialState().main_process_first():
        splits = open_dataset(options.dataset)
    if options.split not in splits:
        names = ", ".join(map(str, splits))
        raise SignscribeError(f"{options.dataset} has no {options.split} split, only {names}")

    score, make_page = score_words, word_page
    if wants_sentences(options, splits[options.split]):
        score, make_page = score_sentences, sentence_page
    model, dataset = (
        _public_name(options.model or str(DEFAULT_MODEL)),
        _public_name(options.dataset),
    )
    report = {"model": model, "dataset": dataset, "split": options.split}
    report |= score(options, splits[options.split])
    if PartialState().is_main_process:
        page = make_page(report)
        for suffix, text in [("json", json.dumps(report, indent=1)), ("html", page.html())]:
            with replacing(options.path(suffix)) as draft:
                draft.write_text(text, encoding="utf-8")
        print(", ".join(f"{figure.name} {figure.value}" for figure in page.headlines))
        print(f"Wrote {options.path('html')}")
    return report


def _public_name(name: str) -> str:
    """A report is shared with its model, so it holds no path of this machine."""
    return Path(name).resolve().name if Path(name).exists() else name


def main(options: ReportOptions) -> None:
    accelerator = Accelerator()
    write_report(options)
    accelerator.end_training()


if __name__ == "__main__":
    run(main, ReportOptions)
