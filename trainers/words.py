"""What the recipes of all three encoders share: word labels, validation and saving."""

from collections.abc import Callable
from pathlib import Path

import datasets
import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import gather_object
from transformers import PreTrainedModel

from signscribe.errors import SignscribeError
from signscribe.processors.base import Inputs, Processor
from trainers.clips import Clips, open_dataset
from trainers.options import TrainingOptions
from trainers.recipe import Recipe


class WordRecipe(Recipe):
    model: PreTrainedModel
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
            splits = open_dataset(options.dataset)
            label = splits["train"].features.get("label") if "train" in splits else None
            if not isinstance(label, datasets.ClassLabel):
                raise SignscribeError(f"{options.dataset} has no train split with word labels")
            self.train_clips = Clips(splits["train"], processor, tracked)
            validation = splits.get("validation", splits["train"].select([]))
            self.validation_clips = Clips(validation, processor)
        self.labels: list[str] = label.names
        self.train_labels = torch.tensor(list(self.train_clips.rows["label"]))
        self.train_size = len(self.train_clips)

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
        labels = np.array(list(self.validation_clips.rows["label"]))
        hits = np.argsort(-self.validation_logits())[:, :5] == labels[:, None]
        return {"top1": float(hits[:, 0].mean()), "top5": float(hits.any(axis=1).mean())}

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.processor.save_pretrained(folder)


def predict(
    model: torch.nn.Module,
    inputs_of: Callable[[int], Inputs],
    count: int,
    batch_size: int,
    accelerator: Accelerator,
) -> np.ndarray:
    """Logits of rows 0 to `count`. Processes share the rows unpadded, so each counts once."""
    logits = []
    with accelerator.split_between_processes(list(range(count))) as rows:
        for start in range(0, len(rows), batch_size):
            inputs = Processor.stack([inputs_of(row) for row in rows[start : start + batch_size]])
            tensors = {k: torch.from_numpy(v).to(accelerator.device) for k, v in inputs.items()}
            logits += list(model(**tensors).logits.float().cpu().numpy())
    return np.stack(gather_object(logits))
