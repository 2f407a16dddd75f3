"""A word model's figures → the sections of its report page."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from trainers.groups import SIGNER
from trainers.metrics import RANKS
from trainers.report_page import Headline, Page, Section, Share, percent, span
from trainers.word_report import MIN_GROUP

Figures = dict[str, Any]

PLOTTED_WORDS = 30
PAIRS_SHOWN = 15
LABEL_LENGTH = 18  # characters; a longer word would crowd out the plot


def word_page(report: Figures) -> Page:
    sections = [_groups(column, members) for column, members in report["groups"].items()]
    if report["conditions"]:
        sections.insert(0, _conditions(report["conditions"]))
    sections += [_confusion(report), _pairs(report["confused"]), _glosses(report["glosses"])]
    title = f"{report['model']} on {report['dataset']}, {report['split']} split"
    return Page(title, _summary(report), _headlines(report), sections)


def _summary(report: Figures) -> str:
    counts = {
        "Clips in which no signing was seen, counted as wrong": report["no_answer"],
        "Left out as their word is not among these": report["left_out"]["unknown_word"],
        "Left out for lack of video": report["left_out"]["unreadable"],
        "Views averaged for each clip": report["views"] if report["views"] > 1 else 0,
    }
    task = f"{report['metrics']['clips']:,} clips, choosing among {report['words']:,} words."
    notes = [f"{what}: {count:,}." for what, count in counts.items() if count]
    return " ".join([task, *notes, "Ranges are 95% Wilson intervals."])


def _headlines(report: Figures) -> list[Headline]:
    metrics = report["metrics"]
    headlines = [
        Headline(f"Top-{k}", percent(metrics[f"top{k}"]), span(metrics[f"top{k}_interval"]))
        for k in RANKS
    ]
    headlines.append(Headline("Macro F1", percent(metrics["f1"]), "over the split's words"))
    if worst := report["worst_group"]:
        note = f"{worst['column']} {worst['value']}, {worst['clips']} clips"
        headlines.append(Headline("Worst group", percent(worst["top1"]), note))
    return headlines


def _shares(figures: Figures) -> list[Share]:
    return [Share(figures[name], figures[f"{name}_interval"]) for name in ("top1", "top5")]


def _groups(column: str, members: dict[str, Figures]) -> Section:
    order = sorted(members, key=lambda n: (members[n]["clips"] < MIN_GROUP, members[n]["top1"]))
    name = "signer" if column == SIGNER else column.replace("_", " ")
    return Section(
        f"By {name}",
        f"The worst first. Groups of fewer than {MIN_GROUP} clips say little, and come last.",
        [name, "clips", "top-1", "top-5"],
        [[group, members[group]["clips"], *_shares(members[group])] for group in order],
    )


def _conditions(conditions: dict[str, Figures]) -> Section:
    clips = next(iter(conditions.values()))["clips"]
    return Section(
        "Under harder conditions",
        f"The same {clips:,} clips, changed and then tracked again.",
        ["condition", "top-1", "top-5", "same answer"],
        [[name, *_shares(row), percent(row["same_answer"])] for name, row in conditions.items()],
    )


def _pairs(confused: list[Figures]) -> Section:
    rows = [[pair["gloss"], pair["answer"], pair["clips"]] for pair in confused[:PAIRS_SHOWN]]
    note = "" if rows else "No word was taken for another."
    return Section("Most confused pairs", note, ["signed", "answered", "clips"], rows, words=2)


def _glosses(glosses: dict[str, Figures]) -> Section:
    shares = ["precision", "recall", "f1"]
    rows = [
        [gloss, figures["clips"], *(percent(figures[name]) for name in shares)]
        for gloss, figures in sorted(glosses.items(), key=lambda item: item[1]["f1"])
    ]
    columns = ["gloss", "clips", "precision", "recall", "F1"]
    return Section("By gloss", "The worst first.", columns, rows)


def _confusion(report: Figures) -> Section:
    words = list(report["glosses"])
    note = "Each row is a signed word. The darker a cell, the larger its share of that row."
    if len(words) > PLOTTED_WORDS:
        confused = [pair[side] for pair in report["confused"] for side in ("gloss", "answer")]
        signed = [word for word in dict.fromkeys(confused + words) if word in report["glosses"]]
        words = signed[:PLOTTED_WORDS]
        note += f" These are the {PLOTTED_WORDS} most confused words."
    places = {word: place for place, word in enumerate(words)}
    cells = Counter(
        (places[row["gloss"]], places.get(row["answer"], len(words)))
        for row in report["predictions"]
        if row["gloss"] in places
    )
    return Section("Confusion", note, plot=_plot(words, cells))


def _plot(words: list[str], cells: Counter[tuple[int, int]]) -> Figure:
    counts = np.zeros((len(words), len(words) + 1))
    for cell, count in cells.items():
        counts[cell] = count
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure = Figure((8, 7.6), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    for (row, column), count in cells.items():
        ink = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, str(count), color=ink, ha="center", va="center", fontsize=8)
    names = [word[:LABEL_LENGTH] for word in words]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_xticks(range(len(names) + 1), [*names, "(other)"], rotation=90, parse_math=False)
    axes.set(xlabel="answered", ylabel="signed")
    return figure
