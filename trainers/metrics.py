"""Scores for recognised words, as a local `evaluate` module: loading one would need the Hub."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

RANKS = (1, 5, 10)
NO_ANSWER = -1


def accuracy(predictions: Sequence[Sequence[int]], references: Sequence[int]) -> dict[str, Any]:
    """Top-1, top-5 and top-10, each with its 95% Wilson interval."""
    count, pairs = len(references), list(zip(predictions, references, strict=True))
    figures: dict[str, Any] = {"clips": count}
    for rank in RANKS:
        hits = sum(word in ranked[:rank] for ranked, word in pairs)
        interval = binomtest(hits, count).proportion_ci(method="wilson")
        figures |= {f"top{rank}": hits / count, f"top{rank}_interval": list(map(float, interval))}
    return figures


class WordScores(evaluate.Metric):
    """A prediction is word numbers, the likeliest first. An empty one counts as wrong."""

    def _info(self) -> evaluate.MetricInfo:
        word = datasets.Value("int32")
        return evaluate.MetricInfo(
            description="Top-k accuracy, and precision, recall and F1 of the words that occur.",
            citation="",
            features=datasets.Features({"predictions": datasets.List(word), "references": word}),
        )

    def _compute(self, *, predictions: Any = None, references: Any = None, **_: Any) -> dict:
        predictions, references = list(predictions), list(references)
        first = [ranked[0] if ranked else NO_ANSWER for ranked in predictions]
        words = sorted(set(references))
        *shares, clips = precision_recall_fscore_support(
            references, first, labels=words, average=None, zero_division=0
        )
        columns = dict(zip(("precision", "recall", "f1"), shares, strict=True))
        by_word = {
            word: {"clips": int(clips[row])} | {k: float(v[row]) for k, v in columns.items()}
            for row, word in enumerate(words)
        }
        macro = {name: float(np.mean(values)) for name, values in columns.items()}
        return accuracy(predictions, references) | macro | {"by_word": by_word}
