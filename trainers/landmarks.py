"""Train the landmark encoder on a dataset of words."""

import dataclasses
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from accelerate import Accelerator
from torch.nn.functional import cross_entropy, normalize, one_hot

from signscribe.errors import ModelError, SignscribeError
from signscribe.hub import resolve
from signscribe.models.landmarks import Attention, LandmarkConfig, LandmarkModel
from signscribe.models.loading import load_encoder
from signscribe.options import option, run
from signscribe.processors.base import Inputs
from signscribe.processors.landmarks import LandmarkProcessor
from signscribe.vocabulary import select_words
from trainers.clips import Clips
from trainers.landmark_augmentation import augment
from trainers.landmark_rows import LandmarkRows
from trainers.loop import train
from trainers.muon import MuonWithAdamW
from trainers.non_signs import non_signs
from trainers.options import TrainingOptions
from trainers.recipe import Batch
from trainers.words import WordRecipe, open_words

STORED_STEPS = 48  # of each training clip, for the time warp to choose from
ALIKE_COSINE = 0.5
SHAPE = ("members", "hidden_size", "embedding_size", "layers", "dominant_hand", "fine_motion")
TEMPERATURES = np.geomspace(0.4, 2.5, 41)


@dataclasses.dataclass(kw_only=True)
class LandmarkOptions(TrainingOptions):
    num_train_epochs: float = 60
    per_device_train_batch_size: int = 128
    per_device_eval_batch_size: int = 128
    learning_rate: float = 5e-3
    weight_decay: float = 0.1
    lr_scheduler_type: Literal["cosine", "linear", "constant_with_warmup"] = "linear"
    max_grad_norm: float = 0.0
    optim: Literal["muon", "adamw"] = "muon"

    model_name_or_path: str | None = option(None, "a landmark model to go on from, at its size")
    extra_datasets: list[str] | None = option(None, "whose clips of the same words are added")
    train_on_validation: bool = option(False, "for a last run, which then cannot be validated")

    steps: int = option(12, "how many moments of a sign the model reads")
    trim: float = option(0.08, "the share of a sign that is left out at each end")
    members: int = option(1, "how many networks learn apart and answer together")
    hidden_size: int = option(192, "of each member")
    embedding_size: int = option(576, "that the members share; 0: hidden_size for each")
    layers: str = option("cccccc", "a letter a layer: c for convolution, a for attention")
    dominant_hand: bool = option(True, "read every signer as if right-handed")
    fine_motion: bool = option(True, "add features for small differences of place and path")
    dropout: float = 0.1
    drop_path: float = 0.1
    feature_dropout: float = option(0.0, "the share of clips that lose each kind of hand feature")
    logit_scale: float = option(16.0, "what a clip's cosine with a word is multiplied by")
    label_smoothing_factor: float = 0.1
    augmentation: float = option(1.0, "the strength of the random changes")
    one_handed: float = option(0.2, "the share of clips that lose their weaker hand")
    non_signs: float = option(0.02, "the share of clips that become a movement which is no sign")
    mixup_alpha: float = option(0.5, "the larger, the more evenly two clips are blended; 0: never")
    balance: float = option(1.0, "how far to undo the lead of words that have more clips")
    count_prior: float = option(0.0, "how far users are taken to favour words with more clips")
    frequent_words: str | None = option(None, "a word list that users sign more than the rest")
    frequent_weight: float = option(3.0, "how many times as likely each of those is taken to be")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check(("dropout", "drop_path", "label_smoothing_factor", "one_handed"), 0, 1)
        self.check(("non_signs", "feature_dropout"), 0, 1)
        self.check(("trim",), 0, 0.4)
        self.check(("members", "logit_scale"), 1)
        self.check(("augmentation", "mixup_alpha", "embedding_size"), 0)
        self.check(("steps", "hidden_size"), 2)
        self.layers = self.layers.lower()
        if set(self.layers) - {"c", "a"}:
            raise SignscribeError(f"--layers must hold only the letters c and a, not {self.layers}")
        if self.hidden_size % Attention.HEADS:
            raise SignscribeError(f"--hidden_size must be a multiple of {Attention.HEADS}")


class LandmarkRecipe(WordRecipe):
    options: LandmarkOptions

    def __init__(self, options: LandmarkOptions, accelerator: Accelerator) -> None:
        super().__init__(options, accelerator, LandmarkProcessor(options.steps, options.trim))
        self.rows = self._read_rows()
        self.train_size = len(self.rows.labels)
        self._shares = self.rows.word_shares(len(self.labels)).to(accelerator.device)
        if options.train_on_validation:
            self.validation_clips = self.validation_clips.select(np.arange(0))
        self._validation = [self.processor(clip) for clip in self.validation_clips]
        self.model = self._first_model()
        self.model.config.word_priors = self._word_priors()

    def _read_rows(self) -> LandmarkRows:
        # Twice over, to catch up with the clips that the model has already learned.
        copies = 2 * self.options.train_on_validation
        datasets = [[self.train_clips, *[self.validation_clips] * copies]]
        with self.accelerator.main_process_first():
            for splits in map(open_words, self.options.extra_datasets or []):
                names = [name for name in ["train", *["validation"] * copies] if name in splits]
                datasets.append([Clips(splits[name], self.processor) for name in names])
        dense = LandmarkProcessor(STORED_STEPS, self.options.trim)
        return LandmarkRows.read(datasets, self.labels, dense)

    def _word_priors(self) -> dict[str, float]:
        """How likely a user is to sign each word, against a usual one. Those at 1 are left out."""
        options = self.options
        counts = torch.bincount(self.rows.labels, minlength=len(self.labels)).clamp(min=1)
        weights = (counts / counts.median()) ** options.count_prior
        if options.frequent_words:
            weights[select_words(self.labels, options.frequent_words)] *= options.frequent_weight
        priors = zip(self.labels, weights.tolist(), strict=True)
        return {word: float(f"{weight:.2g}") for word, weight in priors if weight != 1}

    def _first_model(self) -> LandmarkModel:
        options = self.options
        free = ("dropout", "drop_path", "feature_dropout", "logit_scale")
        settings: dict[str, Any] = {name: getattr(options, name) for name in free}
        settings |= self.label_settings
        if not options.model_name_or_path:
            settings |= {name: getattr(options, name) for name in SHAPE}
            return LandmarkModel(LandmarkConfig(**settings))
        start, _ = load_encoder(resolve(options.model_name_or_path))
        if not isinstance(start, LandmarkModel):
            raise ModelError(f"{options.model_name_or_path} is not a landmark model")
        model = LandmarkModel(LandmarkConfig.from_dict(start.config.to_dict() | settings))
        model.members.load_state_dict(start.members.state_dict())
        start_labels = start.config.id2label or {}
        # Words that both know keep their vectors.
        known = {word: start.words.weight.data[int(row)] for row, word in start_labels.items()}
        fresh = zip(self.labels, model.words.weight.detach(), strict=True)
        model.words.weight.data = torch.stack([known.get(word, vector) for word, vector in fresh])
        return model

    def batch(self, rows: np.ndarray) -> Batch:
        options = self.options
        points, labels, origins = (column[rows] for column in self.rows)
        signed = torch.rand(len(rows)) >= options.non_signs
        if not signed.all():
            points[~signed] = non_signs(points[~signed], torch.rand(int((~signed).sum())) < 0.5)
        points = augment(points, options.steps, options.augmentation, options.one_handed)
        alpha = options.mixup_alpha
        share = np.random.beta(alpha, alpha) if alpha else 0.0
        batch = {"points": points, "labels": labels, "origins": origins, "signed": signed}
        return batch | {"mixup": min(share, 1 - share)}

    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        # Each word gets the head start that it has among clips of the same origin. So the model
        # need not learn which words are frequent, nor which were seen by which tracker.
        usual = normalize(self._shares[batch["origins"]] ** self.options.balance, p=1)
        certainty = batch["signed"][:, None] * (1 - self.options.label_smoothing_factor)
        targets = usual.lerp(one_hot(batch["labels"], len(self.labels)).float(), certainty)
        usual, targets = (x.lerp(x.roll(1, 0), batch["mixup"]) for x in (usual, targets))
        logits = model(batch["points"], batch["mixup"]).logits + usual.log()
        return -(logits.log_softmax(dim=-1) * targets).sum(dim=-1).mean()

    def optimizer(self) -> torch.optim.Optimizer:
        if self.options.optim == "adamw":
            return super().optimizer()
        matrices = [
            layer.weight
            for layer in self.model.modules()
            if isinstance(layer, torch.nn.Linear)
            and layer is not self.model.words
            and min(layer.weight.shape) >= 32
        ]
        rate, decay = self.options.learning_rate, self.options.weight_decay
        return MuonWithAdamW(self.model, matrices, rate, decay)

    def validation_inputs(self, row: int) -> Inputs:
        return self._validation[row]

    def validation_logits(self) -> np.ndarray:
        """Also sets the temperature at which the scores fit the validation clips best."""
        self.model.config.score_temperature = 1.0
        logits = super().validation_logits()
        scores, labels = torch.from_numpy(logits), torch.from_numpy(self.validation_labels)
        losses = [float(cross_entropy(scores / value, labels)) for value in TEMPERATURES]
        self.model.config.score_temperature = round(float(TEMPERATURES[np.argmin(losses)]), 3)
        return logits

    def card_facts(self) -> dict[str, Any]:
        return {"extra_datasets": self.options.extra_datasets or []}

    def save(self, folder: Path) -> None:
        """In half precision, which halves the file."""
        self.model.config.signed_alike = signed_alike(self.model.words.weight, self.labels)
        weights = self.model.state_dict()
        halved = {name: x.half() if x.is_floating_point() else x for name, x in weights.items()}
        self.model.save_pretrained(folder, state_dict=halved)
        self.processor.save_pretrained(folder)


def signed_alike(vectors: torch.Tensor, labels: list[str]) -> dict[str, list[str]]:
    """The words that the model cannot tell apart, mostly since they share a sign (cop, police)."""
    directions = normalize(vectors.detach().cpu(), dim=1)
    cosines, nearest = (directions @ directions.T).fill_diagonal_(-1).topk(min(3, len(labels)))
    return {
        label: [labels[other] for other in others[alike]]
        for label, others, alike in zip(labels, nearest, cosines > ALIKE_COSINE, strict=True)
        if alike.any()
    }


def main(options: LandmarkOptions) -> None:
    train(LandmarkRecipe, options)


if __name__ == "__main__":
    run(main, LandmarkOptions)
