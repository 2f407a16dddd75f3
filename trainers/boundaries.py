"""Train the network that finds where signs end, on single signs joined into runs."""

import dataclasses
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hub_datasets.opening import open_dataset
from signscribe.boundaries import FEATURES, WEIGHTS
from signscribe.options import run
from signscribe.processors import LandmarkProcessor
from trainers.clips import Clips
from trainers.loop import train
from trainers.options import TrainingOptions
from trainers.recipe import Batch, Recipe
from trainers.sign_chains import SingleSign, chain, single_sign

VALIDATION_CHAINS = 384
MIXED_SIGNERS = 0.2  # the share of chains in which the signer changes


@dataclasses.dataclass(kw_only=True)
class BoundaryOptions(TrainingOptions):
    num_train_epochs: float = 6
    per_device_train_batch_size: int = 32
    learning_rate: float = 5e-3
    weight_decay: float = 0.1
    hidden_size: int = 96


class BoundaryModel(nn.Module):
    """`signscribe.boundaries.BoundaryNetwork` runs the same sums in NumPy."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.read, self.dropout = nn.Linear(FEATURES, width), nn.Dropout(0.1)
        self.memory = nn.GRU(width, width, batch_first=True)
        self.judge = nn.Linear(width, 2)

    def forward(self, steps: Tensor) -> Tensor:
        return self.judge(self.memory(self.dropout(self.read(steps).relu()))[0])


class Chains:
    """A chain's row picks its signer, so that most chains are one person's signs."""

    def __init__(self, clips: Clips) -> None:
        by_signer: dict[object, list[SingleSign]] = defaultdict(list)
        self._everybody: list[SingleSign] = []
        self._pools = []
        for clip, signer in zip(clips, list(clips.rows["signer_id"]), strict=True):
            if sign := single_sign(clip.tracked()):
                self._everybody.append(sign)
                by_signer[signer].append(sign)
                self._pools.append(by_signer[signer])

    def __len__(self) -> int:
        return len(self._pools)

    def batch(self, rows: np.ndarray, random: np.random.Generator) -> Batch:
        pools = [
            self._everybody if random.random() < MIXED_SIGNERS else self._pools[r] for r in rows
        ]
        steps, targets = zip(*(chain(pool, random) for pool in pools), strict=True)
        return {"steps": torch.tensor(np.stack(steps)), "targets": torch.tensor(np.stack(targets))}


class BoundaryRecipe(Recipe):
    best_metric = "likelihood"

    def __init__(self, options: BoundaryOptions, accelerator: Accelerator) -> None:
        super().__init__(options, accelerator)
        with accelerator.main_process_first():
            splits = open_dataset(options.dataset)
            self._chains, validation = (
                Chains(Clips(splits[name], LandmarkProcessor())) for name in ("train", "validation")
            )
        random = np.random.default_rng(0)
        rows = random.permutation(len(validation))[:VALIDATION_CHAINS]
        self._validation = validation.batch(rows, random)
        self.train_size = len(self._chains)
        self.model = BoundaryModel(options.hidden_size)

    def batch(self, rows: np.ndarray) -> Batch:
        return self._chains.batch(rows, np.random.default_rng(int(torch.randint(1 << 31, ()))))

    def loss(self, model: nn.Module, batch: Batch) -> Tensor:
        weights = batch["targets"].new_tensor([0.4, 1.0])  # endings are rare, and matter more
        return binary_cross_entropy_with_logits(model(batch["steps"]), batch["targets"], weights)

    def validate(self) -> dict[str, float]:
        batch = {name: x.to(self.accelerator.device) for name, x in self._validation.items()}
        return {"likelihood": -float(self.loss(self.model, batch))}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: weight.clone() for name, weight in self.model.state_dict().items()}
        save_file(weights, folder / WEIGHTS.name)


def main(options: BoundaryOptions) -> None:
    train(BoundaryRecipe, options)


if __name__ == "__main__":
    run(main, BoundaryOptions)
