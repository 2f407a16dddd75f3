"""What the recipes of all three encoders share: word labels, validation and the report."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch
from accelerate import Accelerator

from hub_datasets.opening import open_dataset
from model_cards.model import Result
from signscribe.errors import SignscribeError
from signscribe.processors.base import Inputs, Processor
from trainers.clips import Clips
from trainers.options import TrainingOptions
from trainers.recipe import Recipe
from trainers.report import write_report
from trainers.report_options import ReportOptions
from trainers.sharing import share_rows
from trainers.word_report import limits_of


def open_words(name: str) -> datasets.DatasetDict:
    splits = open_dataset(name)
    label = splits["train"].features.get("label") if "train" in splits else None
    if not isinstance(label, datasets.ClassLabel):
        raise SignscribeError(f"{name} has no train split with word labels")
    return splits


class WordRecipe(Recipe):
    model: Any  # a `PreTrainedModel`, unless `save` is replaced
    best_metric = "top1"

    def __init__(
        self,
        options: TrainingOptions,
        accelerator: Accelerator,
        processor: Processor,
        tracked: bool = False,
    ) -> None:
        super().__init__(options, accelerator)
        self.processor = processor
        with accelerator.main_process_first():
            splits = open_words(options.dataset)
            self.train_clips = Clips(splits["train"], processor, tracked)
            validation = splits.get("validation", splits["train"].select([]))
            self.validation_clips = Clips(validation, processor)
        self.labels: list[str] = splits["train"].features["label"].names
        self.train_labels = torch.tensor(list(self.train_clips.rows["label"]))
        self.validation_labels = np.array(list(self.validation_clips.rows["label"]), int)
        self.train_size = len(self.train_clips)
        if not self.train_size:
            raise SignscribeError(
                f"{options.dataset} has no training rows that this model can read"
            )

    def keep(self, words: np.ndarray, train_rows: np.ndarray) -> None:
        """Narrow the task to these ascending word numbers, and train on only these rows."""
        (validation_rows,) = np.nonzero(np.isin(self.validation_labels, words))
        self.labels = [self.labels[word] for word in words]
        self.train_clips, self.train_size = self.train_clips.select(train_rows), len(train_rows)
        self.train_labels = torch.searchsorted(torch.tensor(words), self.train_labels[train_rows])
        self.validation_clips = self.validation_clips.select(validation_rows)
        self.validation_labels = np.searchsorted(words, self.validation_labels[validation_rows])

    @property
    def label_settings(self) -> dict[str, dict]:
        """The arguments that give a model's config these words."""
        return {
            "id2label": dict(enumerate(self.labels)),
            "label2id": {label: index for index, label in enumerate(self.labels)},
        }

    def validation_inputs(self, row: int) -> Inputs:
        return self.processor(self.validation_clips[row])

    def validation_logits(self) -> np.ndarray:
        return predict(
            self.model,
            self.validation_inputs,
            len(self.validation_clips),
            self.options.per_device_eval_batch_size,
            self.accelerator,
        )

    def validate(self) -> dict[str, float]:
        if not self.validation_clips:
            return {}
        hits = np.argsort(-self.validation_logits())[:, :5] == self.validation_labels[:, None]
        return {"top1": float(hits[:, 0].mean()), "top5": float(hits.any(axis=1).mean())}

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.processor.save_pretrained(folder)

    def card_facts(self) -> dict[str, Any]:
        """What this kind of model adds to its card, as arguments of `write_model_card`."""
        return {}

    def finish(self, folder: Path) -> None:
        results, limits = [], []
        if self.validation_clips:
            report = write_report(
                ReportOptions(
                    model=str(folder),
                    dataset=self.options.dataset,
                    split="validation",
                    output_dir=str(folder),
                    overwrite_output_dir=True,
                )
            )
            metrics = {name: report["metrics"][name] for name in ("top1", "top5", "f1")}
            results = [Result("validation", metrics, report["metrics"]["clips"])]
            limits = limits_of(report)
        facts = {"labels": self.labels, "limits": limits} | self.card_facts()
        self.write_card(folder, "words", results, **facts)


def predict(
    model: torch.nn.Module,
    inputs_of: Callable[[int], Inputs],
    count: int,
    batch_size: int,
    accelerator: Accelerator,
) -> np.ndarray:
    """Logits of rows 0 to `count`. Processes share the rows unpadded, so each counts once."""

    def work(rows: range) -> Iterator[np.ndarray]:
        for start in range(0, len(rows), batch_size):
            inputs = Processor.stack([inputs_of(row) for row in rows[start : start + batch_size]])
            tensors = {k: torch.from_numpy(v).to(accelerator.device) for k, v in inputs.items()}
            yield from model(**tensors).logits.float().cpu().numpy()

    return np.stack(share_rows(work, count))
