"""What each ingredient of the landmark recipe is worth: one run without it, scored on validation.

python -m benchmarks.ingredients --dataset D --output_dir OUT [the trainer's options]

Only validation clips that stand in no other split are scored. The second row repeats the first
with another seed, to show the noise.
"""

import dataclasses
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch

from benchmarks.footage import in_one_split
from signscribe.options import run
from signscribe.recognizer import CONFIDENT_SCORE
from trainers.landmark_augmentation import right_handed, without_left_arm
from trainers.landmark_rows import LandmarkRows
from trainers.landmarks import LandmarkOptions, LandmarkRecipe
from trainers.loop import train
from trainers.non_signs import non_signs

CHANGES: dict[str, dict[str, Any]] = {
    "none": {},
    "another seed": {"seed": 1},
    "narrow embeddings": {"embedding_size": 0},
    "no dominant hand": {"dominant_hand": False},
    "no fine motion": {"fine_motion": False},
    "no extra datasets": {"extra_datasets": None},
    "no one-handed clips": {"one_handed": 0.0},
    "no non-signs": {"non_signs": 0.0},
    "AdamW alone": {"optim": "adamw"},
    "no balance": {"balance": 0.0},
    "no augmentation": {"augmentation": 0.0},
    "no mixup": {"mixup_alpha": 0.0},
    "two attention layers": {"layers": "ccaca"},
}


class Scored(LandmarkRecipe):
    _read: ClassVar[dict[bool, LandmarkRows]] = {}

    def _read_rows(self) -> LandmarkRows:
        """Once for all runs."""
        extra = bool(self.options.extra_datasets)
        if extra not in self._read:
            self._read[extra] = super()._read_rows()
        return self._read[extra]

    def finish(self, folder: Path) -> None:
        """In place of the report."""
        rows = in_one_split(self.validation_clips)
        points = torch.tensor(np.array([self.validation_inputs(row)["points"] for row in rows]))
        labels = torch.from_numpy(self.validation_labels[rows])[:, None]
        torch.manual_seed(0)
        whole, one_hand, no_sign = map(
            self._logits,
            [
                points,
                without_left_arm(right_handed(points)),
                non_signs(points, torch.arange(len(rows)) % 2 == 0),
            ],
        )
        hits = {
            "top-1": whole.topk(1).indices == labels,
            "top-5": whole.topk(5).indices == labels,
            "top-5 with one hand": one_hand.topk(5).indices == labels,
            "confident on non-signs": no_sign.softmax(dim=1) >= CONFIDENT_SCORE,
        }
        shares = ", ".join(f"{name} {hit.sum() / len(rows):.1%}" for name, hit in hits.items())
        print(f"{folder.name}, {len(rows)} clips: {shares}", flush=True)

    @torch.no_grad()
    def _logits(self, points: torch.Tensor) -> torch.Tensor:
        batches = points.to(self.accelerator.device).split(self.options.per_device_eval_batch_size)
        return torch.cat([self.model.eval()(batch).logits.cpu() for batch in batches])


def main(options: LandmarkOptions) -> None:
    for name, change in CHANGES.items():
        folder = str(Path(options.output_dir) / name)
        train(Scored, dataclasses.replace(options, output_dir=folder, **change))


if __name__ == "__main__":
    run(main, LandmarkOptions)
