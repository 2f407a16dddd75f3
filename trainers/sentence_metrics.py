"""Scores for translations, as local `evaluate` modules: loading one would need the Hub."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from signscribe.errors import ModelError
from signscribe.vocabulary import fold

SIMILARITY_MODEL = "sentence-transformers/all-mpnet-base-v2"
SHUFFLES = 5


def is_exact(prediction: str, reference: str) -> bool:
    return fold(prediction) == fold(reference)


class TextMetric(evaluate.Metric):
    """Compares each prediction with one reference."""

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        features = datasets.Features({"predictions": text, "references": text})
        return evaluate.MetricInfo(description=self.__doc__ or "", citation="", features=features)

    @classmethod
    def of(cls, predictions: Sequence[str], references: Sequence[str], **settings: Any) -> dict:
        metric = cls(keep_in_memory=True)
        return metric.compute(predictions=predictions, references=references, **settings) or {}


class Overlap(TextMetric):
    """Exact matches, chrF, and SacreBLEU beside its control. Letter case does not count."""

    def _compute(self, *, predictions: Any = None, references: Any = None, **_: Any) -> dict:
        texts, truths = list(predictions), list(references)
        bleu = BLEU(lowercase=True, force=True, references=[truths])
        control = [bleu.corpus_score(_shuffled(texts, n), None).score for n in range(SHUFFLES)]
        return {
            "clips": len(texts),
            "accuracy": float(np.mean(list(map(is_exact, texts, truths, strict=True)))),
            "bleu": bleu.corpus_score(texts, None).score,
            "shuffled_bleu": float(np.mean(control)),
            "bleu_signature": str(bleu.get_signature()),
            "chrf": CHRF(lowercase=True).corpus_score(texts, [truths]).score,
        }


class Similarity(TextMetric):
    """The cosine between what a prediction means and what its reference means."""

    def _compute(
        self, *, predictions: Any = None, references: Any = None, **settings: Any
    ) -> dict[str, Any]:
        from sentence_transformers import SentenceTransformer  # slow to import

        name = settings.get("model", SIMILARITY_MODEL)
        try:
            model = SentenceTransformer(name, model_kwargs={"use_safetensors": True})
        except (OSError, ValueError) as error:
            raise ModelError(
                f"{name} cannot be loaded to measure cosines: --similarity_model none skips them"
            ) from error
        texts = sorted({*predictions, *references})
        meanings = dict(zip(texts, model.encode(texts, normalize_embeddings=True), strict=True))
        cosines = [
            float(meanings[prediction] @ meanings[reference]) if prediction else 0.0
            for prediction, reference in zip(predictions, references, strict=True)
        ]
        return {"cosine": float(np.mean(cosines)), "cosines": cosines}


def _shuffled(texts: list[str], seed: int) -> list[str]:
    """As if the videos were shuffled: no reference keeps the text of its own video."""
    order = np.random.default_rng(seed).permutation(len(texts))
    moved = dict(zip(order.tolist(), np.roll(order, 1), strict=True))
    return [texts[moved[row]] for row in range(len(texts))]
