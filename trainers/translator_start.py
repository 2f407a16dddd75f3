"""The model that a stage of training starts from: a fresh T5, or an earlier stage's translator."""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedConfig, PreTrainedTokenizerBase
from transformers.models.t5.modeling_t5 import T5Attention

from signscribe.encoder import Encoder
from signscribe.errors import ModelError, SignscribeError
from signscribe.hub import resolve
from signscribe.models.translator import TranslatorConfig, TranslatorModel
from signscribe.models.translator_loading import (
    load_t5,
    load_tokenizer,
    load_translator,
    read_adapter,
)
from signscribe.models.translator_projection import WordProjection
from signscribe.translator_settings import MODEL_TYPE
from trainers.embedded import Examples
from trainers.translator_options import TranslatorOptions

LORA_LAYERS = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]
SHARPNESS = 20.0  # turns a cosine to a word's vector into a logit, until training finds better
CLASSIFIER_WEIGHT = 2.0  # of the encoder's own vector for a word, against its clips' mean
UNSEEN_COUNT = 1.0  # of a word that no training sentence has

Start = tuple[TranslatorModel, PreTrainedTokenizerBase]


def earlier_stage(name: str) -> Path | None:
    """The folder of a translator, or None for a T5."""
    try:
        kind = PreTrainedConfig.get_config_dict(name)[0].get("model_type")
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{name} is neither a folder nor a model that can be downloaded"
        ) from error
    if kind not in (MODEL_TYPE, "t5"):
        raise ModelError(f"{name} is neither a T5 nor a translator")
    return resolve(name) if kind == MODEL_TYPE else None


def fresh_model(options: TranslatorOptions, examples: Examples, encoder: Encoder) -> Start:
    t5, tokenizer = load_t5(options.model_name_or_path), load_tokenizer(options.model_name_or_path)
    one_each = examples.are_words and examples.lengths.max() == 1
    if options.projection == "words" and not one_each:
        raise SignscribeError("--projection words needs a dataset of words, one embedding each")
    words = sorted(set(examples.texts)) if one_each and options.projection != "linear" else []
    spellings = [tokenizer.encode(word, add_special_tokens=False) for word in words]
    config = TranslatorConfig(
        t5.config,
        options.model_name_or_path,
        embedding_size=examples[int(examples.lengths.argmax())].shape[1],
        words=words,
        word_slots=max(map(len, spellings), default=1),
    )
    model = TranslatorModel(config, t5)
    if isinstance(model.projection, WordProjection):
        _start_words(model.projection, spellings, _word_vectors(words, examples, encoder))
    if options.lora_rank:
        _add_adapter(model, options.lora_rank, options.lora_scale)
    return model, tokenizer


def continued_model(options: TranslatorOptions, folder: Path) -> Start:
    if not options.lora_rank:
        model, tokenizer = load_translator(folder)
        return model.requires_grad_(), tokenizer
    config = TranslatorConfig.from_pretrained(folder)
    if config.lora_rank != options.lora_rank:
        raise SignscribeError(
            f"{folder} was trained with --lora_rank {config.lora_rank}: use the same, or 0"
        )
    model = TranslatorModel(config, load_t5(config.t5_name))
    _add_adapter(model, config.lora_rank, config.lora_scale)
    model.load_state_dict(read_adapter(folder), strict=False)
    return model, load_tokenizer(config.t5_name)


def favour_frequent_words(model: TranslatorModel, examples: Examples, weight: float) -> None:
    """Bayes's rule: an encoder meets every word equally often, and sentences do not."""
    if isinstance(model.projection, WordProjection) and "glosses" in examples.rows.column_names:
        counts = Counter(gloss for glosses in examples.rows["glosses"] for gloss in glosses)
        seen = torch.tensor([counts[word] + UNSEEN_COUNT for word in model.config.words])
        model.projection.prior.copy_(seen.log() * weight)


def set_dropout(model: nn.Module, rate: float) -> None:
    for layer in model.modules():
        if isinstance(layer, nn.Dropout):
            layer.p = rate
        elif isinstance(layer, T5Attention):
            layer.dropout = rate


def _word_vectors(words: list[str], examples: Examples, encoder: Encoder) -> torch.Tensor:
    """The mean direction of each word's clips, and the encoder's own vector where it has one."""
    embeddings = torch.from_numpy(np.concatenate([examples[row] for row in range(len(examples))]))
    owners, width = torch.from_numpy(np.searchsorted(words, examples.texts)), embeddings.shape[1]
    vectors = normalize(torch.zeros(len(words), width).index_add_(0, owners, normalize(embeddings)))
    classifier = _only_weight(encoder.folder, [len(encoder.labels), width])
    if classifier is not None:
        own = dict(zip(encoder.labels, normalize(classifier.float()), strict=True))
        vectors += CLASSIFIER_WEIGHT * torch.stack([own.get(w, torch.zeros(width)) for w in words])
    return normalize(vectors)


def _only_weight(folder: Path, shape: list[int]) -> torch.Tensor | None:
    """A checkpoint's weight of this shape, if it has exactly one."""
    found = []
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            names = file.keys()
            found += [file.get_tensor(n) for n in names if file.get_slice(n).get_shape() == shape]
    return found[0] if len(found) == 1 else None


@torch.no_grad()
def _start_words(
    projection: WordProjection, spellings: list[list[int]], vectors: torch.Tensor
) -> None:
    projection.vectors.copy_(vectors)
    projection.spellings.copy_(pad_sequence(list(map(torch.tensor, spellings)), batch_first=True))
    projection.log_sharpness.fill_(np.log(SHARPNESS))
    nn.init.zeros_(projection.linear.weight)
    nn.init.zeros_(projection.linear.bias)


def _add_adapter(model: TranslatorModel, rank: int, scale: float) -> None:
    """It freezes the rest of T5."""
    import peft  # slow to import

    settings = peft.LoraConfig(r=rank, lora_alpha=round(rank * scale), target_modules=LORA_LAYERS)
    peft.inject_adapter_in_model(settings, model.t5)
    model.config.lora_rank, model.config.lora_scale = rank, settings.lora_alpha / rank
