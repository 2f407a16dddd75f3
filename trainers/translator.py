"""Train the translator on embeddings: on single words first, and then on sentences."""

import dataclasses
import functools
import shutil
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch
import transformers
from accelerate import Accelerator
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from hub_datasets.opening import open_dataset
from model_cards.model import Result
from signscribe.encoder import Encoder
from signscribe.errors import SignscribeError
from signscribe.models.translator import TranslatorModel, pad
from signscribe.models.translator_loading import save_adapter
from signscribe.options import run
from signscribe.translator_settings import ENCODER_FOLDER, EmbeddingSource, read_config
from signscribe.windows import Windowing
from trainers import translator_start
from trainers.embedded import Examples, source_for, source_of, usual_windows
from trainers.loop import train
from trainers.recipe import Batch, Recipe
from trainers.report import write_report
from trainers.report_options import ReportOptions
from trainers.sentence_metrics import Overlap
from trainers.translator_options import TranslatorOptions

GROUPED_BATCHES = 20  # that are sorted by length together
ENCODER_FILES = ("*.json", "*.safetensors", "*.onnx", "README.md")
CHIEF_METRICS = {
    "accuracy": ("accuracy", "joined_accuracy", "cosine"),
    "bleu": ("bleu", "shuffled_bleu", "joined_bleu", "chrf", "cosine"),
}
STITCHED_LIMIT = (
    "It learned from stitched sentences. It puts deliberately signed words into English, and does "
    "not understand fluent ASL."
)


class TranslatorRecipe(Recipe):
    options: TranslatorOptions
    model: TranslatorModel

    def __init__(self, options: TranslatorOptions, accelerator: Accelerator) -> None:
        super().__init__(options, accelerator)
        if accelerator.mixed_precision == "fp16":
            raise SignscribeError("T5 overflows in fp16: use --mixed_precision bf16, or no")
        with accelerator.main_process_first():
            earlier = translator_start.earlier_stage(options.model_name_or_path)
            splits = open_dataset(options.dataset)
        if "train" not in splits:
            raise SignscribeError(f"{options.dataset} has no train split")
        self.encoder, self.source = self._find_encoder(splits["train"], earlier)
        subset = splits["train"].shuffle(options.seed, keep_in_memory=True)
        subset = subset.take(min(len(subset), options.max_train_samples or len(subset)))
        self.examples = Examples(subset, self.source, lambda: self.encoder, training=True)
        validation = splits.get("validation", subset.select([]))
        self.validation = Examples(validation, self.source, lambda: self.encoder)
        (self._rows,) = np.nonzero(self.examples.lengths)
        self.train_size = len(self._rows)
        if not self.train_size:
            raise SignscribeError(f"No sign was found in any training row of {options.dataset}")
        self.best_metric = "accuracy" if self.examples.are_words else "bleu"

        self.model, self.tokenizer = (
            translator_start.continued_model(options, earlier)
            if earlier
            else translator_start.fresh_model(options, self.examples, self.encoder)
        )
        self._prepare_model()
        self._labels = self.tokenizer(
            self.examples.texts, truncation=True, max_length=options.max_tokens
        ).input_ids

    def _find_encoder(
        self, split: datasets.Dataset, earlier: Path | None
    ) -> tuple[Encoder, EmbeddingSource]:
        """The dataset's, which must be the earlier stage's too."""
        name, recorded = self.options.encoder, source_of(split)
        before = EmbeddingSource.from_dict(read_config(earlier).get("source")) if earlier else None
        if before and recorded:
            before.require(recorded.fingerprint, self.options.dataset)
        if known := before or recorded:
            known = dataclasses.replace(known, encoder=name or (recorded or known).encoder)
            encoder, name = known.load_encoder(earlier), known.encoder
        else:
            encoder = Encoder.from_pretrained(name)
        windowing = recorded.windowing if recorded else Windowing(usual_windows(split))
        return encoder, source_for(name, encoder, windowing)

    def _prepare_model(self) -> None:
        options, config = self.options, self.model.config
        named = None if options.carry_encoder else self.source.encoder
        config.source = dataclasses.replace(self.source, encoder=named).to_dict()
        config.max_embeddings, config.max_tokens = options.max_embeddings, options.max_tokens
        if cut := int((self.examples.lengths > options.max_embeddings).sum()):
            self.accelerator.print(f"{cut:,} rows are cut to {options.max_embeddings} embeddings")
        translator_start.favour_frequent_words(self.model, self.examples, options.word_prior)
        translator_start.set_dropout(self.model, options.dropout_rate)
        if options.gradient_checkpointing:
            self.model.t5.activation_checkpointing_enable({"use_reentrant": False})
        if options.lora_rank and self.accelerator.mixed_precision == "bf16":
            # Autocast would convert the frozen layers again at every step.
            for name, layer in self.model.t5.named_modules():
                if name.endswith(".base_layer"):
                    layer.bfloat16()

    def order(self, random: np.random.Generator, batch_size: int) -> np.ndarray:
        order = random.permutation(self.train_size)
        if not self.options.group_by_length:
            return order
        tokens = np.array([len(labels) for labels in self._labels])
        lengths = (self.examples.lengths + tokens)[self._rows]
        groups = np.arange(len(order)) // (batch_size * GROUPED_BATCHES)
        order = order[np.lexsort((lengths[order], groups))]
        whole = len(order) - len(order) % batch_size
        return np.append(random.permutation(order[:whole].reshape(-1, batch_size)), order[whole:])

    def batch(self, rows: np.ndarray) -> Batch:
        rows = self._rows[rows]
        batch = pad([self.examples[row][: self.options.max_embeddings] for row in rows])
        if self.options.embedding_noise:
            batch["embeddings"] = with_noise(**batch, strength=self.options.embedding_noise)
        labels = [torch.tensor(self._labels[row]) for row in rows]
        return batch | {"labels": pad_sequence(labels, batch_first=True, padding_value=-100)}

    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        return model(**batch).loss

    def optimizer(self) -> torch.optim.Optimizer:
        return transformers.optimization.Adafactor(
            [weight for weight in self.model.parameters() if weight.requires_grad],
            lr=self.options.learning_rate,
            weight_decay=self.options.weight_decay,
            scale_parameter=False,
            relative_step=False,
        )

    def validate(self) -> dict[str, float]:
        if not len(self.validation):
            return {}
        options = self.options
        write = functools.partial(
            self.model.write, tokenizer=self.tokenizer, decoding=options.decoding
        )
        with self.accelerator.autocast():
            texts = self.validation.written_by(write, options.per_device_eval_batch_size)
        return self._chief(Overlap.of(texts, self.validation.texts))

    def _chief(self, metrics: dict[str, Any]) -> dict[str, float]:
        names = CHIEF_METRICS[self.best_metric]
        return {name: metrics[name] for name in names if name in metrics}

    def save(self, folder: Path) -> None:
        if self.options.lora_rank:
            save_adapter(self.model, folder)
        else:
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
        if self.options.carry_encoder:
            (folder / ENCODER_FOLDER).mkdir()
            for file in (f for pattern in ENCODER_FILES for f in self.encoder.folder.glob(pattern)):
                shutil.copyfile(file, folder / ENCODER_FOLDER / file.name)

    def finish(self, folder: Path) -> None:
        options, results = self.options, []
        if len(self.validation):
            report = write_report(
                ReportOptions(
                    model=str(folder),
                    dataset=options.dataset,
                    split="validation",
                    output_dir=str(folder),
                    overwrite_output_dir=True,
                    decoding=options.decoding,
                    similarity_model=options.similarity_model,
                )
            )
            results = [Result("validation", self._chief(report["metrics"]), len(self.validation))]
        limits = [STITCHED_LIMIT] if "transitions" in self.examples.rows.column_names else []
        base = self.model.config.t5_name
        self.write_card(folder, "sentences", results, base_model=base, limits=limits)


def with_noise(
    embeddings: torch.Tensor, attention_mask: torch.Tensor, strength: float
) -> torch.Tensor:
    """An encoder is surer of the clips that it trained on than it will be of any other.

    The noise is a random mix of the batch's own embeddings, so it confuses signs as signers do.
    """
    known = embeddings[attention_mask.bool()]
    noise = normalize(
        torch.randn(*attention_mask.shape, len(known)) @ (known - known.mean(0)), dim=-1
    )
    size = embeddings.norm(dim=-1, keepdim=True)
    mixed = embeddings + noise * size * strength * torch.rand_like(size)
    return normalize(mixed, dim=-1) * size


def main(options: TranslatorOptions) -> None:
    train(TranslatorRecipe, options)


if __name__ == "__main__":
    run(main, TranslatorOptions)
