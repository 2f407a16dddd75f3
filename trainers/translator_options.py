"""The translator's options. `configs/translator_*.yaml` set them for each stage."""

from dataclasses import dataclass
from typing import Literal

from signscribe.options import option
from signscribe.translator_settings import Decoding
from trainers.options import TrainingOptions
from trainers.sentence_metrics import SIMILARITY_MODEL


@dataclass(kw_only=True)
class TranslatorOptions(TrainingOptions):
    per_device_train_batch_size: int = 24
    per_device_eval_batch_size: int = 32
    learning_rate: float = 5e-4

    model_name_or_path: str = option(
        "google-t5/t5-base", "a T5 or FLAN-T5 of any size, or an earlier stage's translator"
    )
    encoder: str | None = option(None, "a folder or a Hub id; default: the one the dataset names")
    carry_encoder: bool = option(True, "copy the encoder into the checkpoint; else it is named")
    projection: Literal["words", "linear"] | None = option(
        None, "for a fresh T5; default: words if the dataset has one embedding a word"
    )
    word_prior: float = option(1.0, "how far the words projection favours frequent glosses")
    lora_rank: int = option(0, "train and save an adapter of this rank; 0 trains all of T5")
    lora_scale: float = option(8.0, "LoRA's alpha over its rank")
    dropout_rate: float = 0.1
    embedding_noise: float = option(0.0, "the most noise in training, relative to an embedding")
    gradient_checkpointing: bool = option(False, "recompute activations, to save memory")
    group_by_length: bool = option(True, "fill each batch with rows of about one length")

    max_embeddings: int = option(320, "training cuts longer rows; translating divides them")
    max_tokens: int = option(128, "of a text")
    max_train_samples: int | None = option(None, "a random subset; a larger one contains it")
    decoding: Decoding = option("greedy", "for validation and the report")
    similarity_model: str = option(SIMILARITY_MODEL, "for the report's cosine, or none")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check(("max_embeddings", "max_tokens", "max_train_samples"), 1)
        self.check(("lora_rank",), 0)
