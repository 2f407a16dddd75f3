"""All of a word model's figures on one split, as the data of the JSON file."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import datasets
import numpy as np
from accelerate import PartialState

from signscribe.errors import SignscribeError
from signscribe.recognizer import Recognizer
from signscribe.vocabulary import fold, select_words
from trainers.clips import Clips
from trainers.conditions import UNCHANGED
from trainers.groups import UNKNOWN, group_rows
from trainers.metrics import WordScores, accuracy
from trainers.report_options import ReportOptions
from trainers.word_answers import Answer, Examiner

MIN_GROUP = 10  # clips; a smaller group is too noisy to be called the worst


def score_words(options: ReportOptions, split: datasets.Dataset) -> dict[str, Any]:
    """Every process calls this, and gets the same figures."""
    with PartialState().main_process_first():
        recognizer = Recognizer.from_pretrained(options.model)
        labels, words = recognizer.labels, select_words(recognizer.labels, options.vocabulary)
        number_of = {fold(labels[word]): word for word in words}
        known = [row for row, gloss in enumerate(_glosses(split)) if fold(gloss) in number_of]
        rows = split.select(known)
        if options.from_video and "landmarks" in rows.column_names:
            rows = rows.remove_columns("landmarks")
        clips = Clips(rows, recognizer.encoder.processor, tracked=True)
    if not clips:
        lack = "that this model can read" if known else "of a word that this model knows"
        raise SignscribeError(f"The {options.split} split has no clip {lack}")
    if options.conditions and not clips.has_video.any():
        raise SignscribeError(f"--conditions needs videos, and the {options.split} split has none")

    examiner = Examiner(recognizer, words, options.views)
    truths = [number_of[fold(gloss)] for gloss in _glosses(clips.rows)]
    answers = examiner.answers(clips, range(len(clips)))
    ranked = [answer.words for answer in answers]
    scores = WordScores(keep_in_memory=True).compute(predictions=ranked, references=truths)
    groups = {
        column: {name: _accuracy(answers, truths, rows) for name, rows in members.items()}
        for column, members in group_rows(clips.rows).items()
    }
    predictions = [
        {
            "video_id": clips.name(row),
            "gloss": labels[truth],
            "answer": labels[answer.words[0]] if answer.words else None,
            "score": round(answer.score, 4),
        }
        for row, (truth, answer) in enumerate(zip(truths, answers, strict=True))
    ]
    by_word = scores.pop("by_word")
    return {
        "words": len(words),
        "views": options.views,
        "left_out": {
            "unknown_word": len(split) - len(known),
            "unreadable": len(known) - len(clips),
        },
        "no_answer": ranked.count([]),
        "metrics": scores,
        "worst_group": worst_group(groups),
        "groups": groups,
        "conditions": _conditions(options, examiner, clips, truths),
        "glosses": {labels[word]: figures for word, figures in by_word.items()},
        "confused": _confused(predictions),
        "predictions": predictions,
    }


def worst_group(groups: dict[str, dict[str, dict[str, Any]]]) -> dict[str, Any] | None:
    candidates = [
        {"column": column, "value": name, **figures}
        for column, members in groups.items()
        if column != "duplicate_across_splits"  # a fault of the corpus, not a group of signers
        for name, figures in members.items()
        if len(members) > 1 and name != UNKNOWN and figures["clips"] >= MIN_GROUP
    ]
    return min(candidates, key=lambda group: group["top1"], default=None)


def limits_of(report: dict[str, Any]) -> list[str]:
    """What a model's card must say beside the mean."""
    limits = []
    if worst := report["worst_group"]:
        limits.append(
            f"On the {report['split']} split top-1 is {report['metrics']['top1']:.1%} overall, and"
            f" {worst['top1']:.1%} for the worst group of at least {MIN_GROUP} clips:"
            f" {worst['column']} {worst['value']}, with {worst['clips']} clips."
        )
    if not any("age" in column.lower().split("_") for column in report["groups"]):
        limits.append("The data gives no ages, so children's signing was not measured.")
    return limits


def _glosses(rows: datasets.Dataset) -> list[str]:
    if "gloss" in rows.column_names:
        return [gloss or "" for gloss in rows["gloss"]]
    label = rows.features.get("label")
    if not isinstance(label, datasets.ClassLabel):
        raise SignscribeError("The dataset has no words: it needs a gloss or a label column")
    return ["" if word is None or word < 0 else label.names[word] for word in rows["label"]]


def _accuracy(answers: list[Answer], truths: list[int], rows: Sequence[int]) -> dict[str, Any]:
    return accuracy([answers[row].words for row in rows], [truths[row] for row in rows])


def _confused(predictions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    pairs = Counter((row["gloss"], row["answer"]) for row in predictions)
    return [
        {"gloss": gloss, "answer": answer, "clips": count}
        for (gloss, answer), count in pairs.most_common()
        if answer not in (gloss, None)
    ]


def _conditions(
    options: ReportOptions, examiner: Examiner, clips: Clips, truths: list[int]
) -> dict[str, Any]:
    """The same sample under each condition, beside that sample unchanged."""
    if not options.conditions:
        return {}
    filmed = np.random.default_rng(options.seed).permutation(np.nonzero(clips.has_video)[0])
    rows = sorted(filmed[: options.condition_clips].tolist())
    ranked = {
        name: [answer.words for answer in examiner.answers(clips, rows, name)]
        for name in dict.fromkeys([UNCHANGED, *options.conditions])
    }
    figures = {}
    for name, changed in ranked.items():
        same = np.mean([a[:1] == b[:1] for a, b in zip(changed, ranked[UNCHANGED], strict=True)])
        figures[name] = accuracy(changed, [truths[row] for row in rows])
        figures[name]["same_answer"] = float(same)
    return figures
