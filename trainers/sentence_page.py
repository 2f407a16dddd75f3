"""A translator's figures → the sections of its report page."""

from typing import Any

import numpy as np

from trainers.report_page import Headline, Page, Section, percent
from trainers.sentence_report import NEAR_COSINE

Figures = dict[str, Any]

ROWS_SHOWN = 60


def sentence_page(report: Figures) -> Page:
    metrics, predictions = report["metrics"], report["predictions"]
    summary = [f"{metrics['clips']:,} clips of {report['task']}, {report['decoding']} decoding."]
    if report["no_signs"]:
        summary.append(f"No sign was found in {report['no_signs']:,}, which count as wrong.")
    if report["left_out"]:
        summary.append(f"Left out as the encoder cannot read them: {report['left_out']:,}.")
    if report["task"] == "sentences":
        summary.append(f"SacreBLEU signature: {metrics['bleu_signature']}")
    sample = np.random.default_rng(0).permutation(len(predictions))[:ROWS_SHOWN]
    sections = [_group(column, members) for column, members in report["groups"].items()]
    sections.append(_texts("Samples", "Drawn at random.", [predictions[row] for row in sample]))
    if "cosine" in metrics:
        near = report["near_misses"]
        note = f"{len(near):,} inexact answers have a cosine of {NEAR_COSINE} or more."
        sections.append(_texts("Near misses", note, near[:ROWS_SHOWN]))
    title = f"{report['model']} on {report['dataset']}, {report['split']} split"
    return Page(title, " ".join(summary), _headlines(report), sections)


def _headlines(report: Figures) -> list[Headline]:
    metrics = report["metrics"]
    if report["task"] == "words":
        headlines = [
            Headline("Word accuracy", percent(metrics["accuracy"])),
            Headline("Encoder's top-1", percent(metrics["joined_accuracy"]), "on the same clips"),
        ]
    else:
        headlines = [
            Headline("BLEU", f"{metrics['bleu']:.2f}"),
            Headline("Shuffled BLEU", f"{metrics['shuffled_bleu']:.2f}", "with the wrong videos"),
            Headline(
                "Joined words' BLEU",
                f"{metrics['joined_bleu']:.2f}",
                f"the encoder alone; shuffled {metrics['joined_shuffled_bleu']:.2f}",
            ),
            Headline("Exact", percent(metrics["accuracy"]), "whole sentences"),
        ]
    headlines.append(Headline("chrF", f"{metrics['chrf']:.1f}"))
    if "cosine" in metrics:
        headlines.append(Headline("Cosine", f"{metrics['cosine']:.3f}", "of the meanings"))
    return headlines


def _group(column: str, members: dict[str, Figures]) -> Section:
    scores = ("bleu", "shuffled_bleu", "joined_bleu", "chrf")
    rows = [
        [name, figures["clips"], *(f"{figures[score]:.1f}" for score in scores)]
        for name, figures in members.items()
    ]
    columns = [column, "clips", "BLEU", "shuffled", "joined words", "chrF"]
    return Section(f"By {column}", "", columns, rows)


def _texts(title: str, note: str, predictions: list[Figures]) -> Section:
    rows = [[row["reference"], row["text"], row["joined"]] for row in predictions]
    return Section(title, note, ["truth", "translation", "the encoder's words"], rows, words=3)
