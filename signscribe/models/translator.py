"""The translator: a projection, and a stock T5 that reads it through `inputs_embeds`."""

import os
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    PreTrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerBase,
    T5Config,
    T5ForConditionalGeneration,
)
from transformers.modeling_outputs import Seq2SeqLMOutput

from signscribe.models.translator_projection import LinearProjection, WordProjection
from signscribe.translator_settings import DECODINGS, MODEL_TYPE


class TranslatorConfig(PreTrainedConfig):
    model_type = MODEL_TYPE
    sub_configs: ClassVar = {"t5_config": T5Config}

    def __init__(
        self,
        t5_config: T5Config | dict[str, Any] | None = None,
        t5_name: str = "",  # the pretrained T5 that training started from
        embedding_size: int = 768,
        words: Sequence[str] = (),  # those of a `WordProjection`; none for a linear one
        word_slots: int = 1,
        max_embeddings: int = 320,  # the longest input that training saw
        max_tokens: int = 128,
        lora_rank: int = 0,  # if positive, the checkpoint holds an adapter and T5 goes by name
        lora_scale: float = 1.0,
        source: dict[str, Any] | None = None,  # an `EmbeddingSource`
        **kwargs: Any,
    ) -> None:
        self.t5_config = _t5_config(t5_config or {})
        self.t5_config.name_or_path = t5_name  # not the cache folder that it was loaded from
        self.t5_name, self.lora_rank, self.lora_scale = t5_name, lora_rank, lora_scale
        self.embedding_size, self.words, self.word_slots = embedding_size, list(words), word_slots
        self.max_embeddings, self.max_tokens, self.source = max_embeddings, max_tokens, source or {}
        super().__init__(**kwargs)


def _t5_config(given: T5Config | dict[str, Any]) -> T5Config:
    return given if isinstance(given, T5Config) else T5Config(**given)


class TranslatorModel(PreTrainedModel):
    config_class = TranslatorConfig
    config: TranslatorConfig
    main_input_name = "embeddings"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(
        self, config: TranslatorConfig, t5: T5ForConditionalGeneration | None = None
    ) -> None:
        super().__init__(config)
        sizes = config.embedding_size, config.t5_config.d_model
        self.projection: LinearProjection | WordProjection = (
            WordProjection(*sizes, len(config.words), config.word_slots)
            if config.words
            else LinearProjection(*sizes)
        )
        self.t5: Any = t5 or T5ForConditionalGeneration(config.t5_config)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            module.reset_parameters()

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str], *args: Any, **settings: Any) -> Self:  # type: ignore[override]
        """Also loads an adapter, which it merges into the T5 that the config names."""
        from signscribe.models.translator_loading import load_adapted  # which needs this class

        if TranslatorConfig.from_pretrained(name).lora_rank:
            return load_adapted(name)  # type: ignore[return-value]
        return super().from_pretrained(name, *args, **settings)

    def slots(self, embeddings: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Every slot of the projection, then T5's end token; and which of them are used."""
        slots, used = self.projection(embeddings, self.t5.shared)
        end = self.t5.shared(torch.full_like(mask[:, :1], self.t5.config.eos_token_id))
        used = (used & mask.bool()[..., None]).flatten(1)
        return (
            torch.cat([slots.flatten(1, 2), end], dim=1),
            torch.cat([used, torch.ones_like(used[:, :1])], dim=1),
        )

    def t5_inputs(self, embeddings: Tensor, attention_mask: Tensor) -> dict[str, Tensor]:
        """The used slots move to the front, since T5 measures distances between positions."""
        slots, used = self.slots(embeddings, attention_mask)
        order = (~used).byte().argsort(dim=1, stable=True)[:, : int(used.sum(dim=1).max())]
        return {
            "inputs_embeds": slots.take_along_dim(order[..., None], dim=1),
            "attention_mask": used.take_along_dim(order, dim=1).long(),
        }

    def forward(
        self, embeddings: Tensor, attention_mask: Tensor, labels: Tensor
    ) -> Seq2SeqLMOutput:
        """`embeddings` is clips × steps × width, and `labels` is padded with -100."""
        inputs = self.t5_inputs(embeddings, attention_mask)
        return self.t5(**inputs, labels=labels, use_cache=False)

    @torch.no_grad()
    def write(
        self,
        clips: Sequence[np.ndarray],
        tokenizer: PreTrainedTokenizerBase,
        decoding: str = "greedy",
    ) -> list[str]:
        """The text for each clip's steps × width embeddings."""
        batch = {name: tensor.to(self.device) for name, tensor in pad(clips).items()}
        tokens = self.t5.generate(
            **self.t5_inputs(**batch), max_new_tokens=self.config.max_tokens, **DECODINGS[decoding]
        )
        return tokenizer.batch_decode(tokens, skip_special_tokens=True)


def pad(clips: Sequence[np.ndarray]) -> dict[str, Tensor]:
    """Embeddings of unequal lengths as one batch with its mask."""
    rows = [torch.tensor(clip, dtype=torch.float32) for clip in clips]
    masks = [torch.ones(len(row), dtype=torch.long) for row in rows]
    return {
        "embeddings": pad_sequence(rows, batch_first=True),
        "attention_mask": pad_sequence(masks, batch_first=True),
    }
