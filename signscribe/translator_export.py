"""A translator's checkpoint → a folder of ONNX graphs, which loads like any checkpoint."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import EncoderDecoderCache

from signscribe.export import check_graph, export_encoder, write_graph
from signscribe.models.translator import TranslatorModel
from signscribe.models.translator_loading import load_translator
from signscribe.models.translator_projection import WordProjection
from signscribe.translator_settings import ENCODER_FOLDER, EmbeddingSource, fingerprint, read_config
from signscribe.translator_writer import READ_GRAPH, TOKENIZER_FILE, WRITE_GRAPH

Arrays = dict[str, np.ndarray]


class Read(nn.Module):
    """A sentence's embeddings → the keys and values by which each decoder layer consults them."""

    def __init__(self, model: TranslatorModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, embeddings: Tensor) -> tuple[Tensor]:
        t5 = self.model.t5
        slots, used = self.model.slots(embeddings, torch.ones_like(embeddings[..., 0]).long())
        slots = slots[used][None]
        torch._check(slots.shape[1] > 1)  # a sign and the end token; the exporter cannot know
        states = t5.encoder(inputs_embeds=slots).last_hidden_state
        attentions = [block.layer[1].EncDecAttention for block in t5.decoder.block]
        pairs = torch.stack([part(states) for each in attentions for part in (each.k, each.v)])
        return (pairs.unflatten(-1, (t5.config.num_heads, -1)).transpose(2, 3),)


class Write(nn.Module):
    """One step of the decoder. `signs` and `written` are keys and values, two a layer."""

    def __init__(self, model: TranslatorModel) -> None:
        super().__init__()
        self.t5 = model.t5

    def forward(self, token: Tensor, signs: Tensor, written: Tensor) -> tuple[Tensor, Tensor]:
        own, cross = written.unbind(), signs.unbind()
        cache = EncoderDecoderCache(zip(own[::2], own[1::2], cross[::2], cross[1::2], strict=True))
        # The cache holds all that the decoder needs of the encoder's states but their length.
        states = signs.new_zeros(1, signs.shape[3], self.t5.config.d_model)
        output = self.t5(
            encoder_outputs=(states,), decoder_input_ids=token, cache=cache, use_cache=True
        )
        layers: list[Any] = cache.self_attention_cache.layers
        return output.logits, torch.stack(
            [x for layer in layers for x in (layer.keys, layer.values)]
        )


def export_translator(source: Path, folder: Path, int8: bool = False) -> float:
    """Fill `folder`, encoder included, and return how far the export is from PyTorch."""
    config = read_config(source)
    encoder = EmbeddingSource.from_dict(config.get("source")).load_encoder(source).folder
    errors = [export_writer(source, folder, int8)]
    if any(encoder.glob("*.safetensors")):
        errors.append(export_encoder(encoder, folder / ENCODER_FOLDER, int8))
    else:
        shutil.copytree(encoder, folder / ENCODER_FOLDER)
    config["source"] |= {"encoder": None, "fingerprint": fingerprint(folder / ENCODER_FOLDER)}
    (folder / "config.json").write_text(json.dumps(config, indent=2))
    return max(errors)


def export_writer(source: Path, folder: Path, int8: bool) -> float:
    """All but the encoder."""
    model, tokenizer = load_translator(source)
    model.t5.set_attn_implementation("eager")  # it makes the leaner graph
    read, write = Read(model).eval(), Write(model).eval()
    folder.mkdir(parents=True, exist_ok=True)
    traced, checked = _examples(model, 3, 4), _examples(model, 6, 7)

    free = torch.export.Dim.DYNAMIC
    write_graph(read, traced[0], {"embeddings": {1: free}}, ["signs"], folder / READ_GRAPH, int8)
    axes = {"token": None, "signs": {3: free}, "written": {3: free}}
    write_graph(write, traced[1], axes, ["logits", "now_written"], folder / WRITE_GRAPH, int8)
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER_FILE))
    for name in ("config.json", "README.md"):
        if (source / name).is_file():
            shutil.copyfile(source / name, folder / name)
    return max(
        check_graph(read, checked[0], folder / READ_GRAPH, int8),
        check_graph(write, checked[1], folder / WRITE_GRAPH, int8),
    )


@torch.no_grad()
def _examples(model: TranslatorModel, signs: int, tokens: int) -> tuple[Arrays, Arrays]:
    """Inputs of both graphs: made-up signs, and the state after some tokens were written."""
    random = np.random.default_rng(signs)
    embeddings = random.normal(size=(1, signs, model.config.embedding_size)).astype(np.float32)
    if isinstance(model.projection, WordProjection):  # noise would lie between words
        vectors = model.projection.vectors.numpy()
        embeddings = vectors[random.integers(len(vectors), size=(1, signs))]
    (read,) = Read(model)(torch.from_numpy(embeddings))
    token, written = torch.tensor([[model.t5.config.decoder_start_token_id]]), read[:, :, :, :0]
    for _ in range(tokens):
        logits, written = Write(model)(token, read, written)
        token = logits.argmax(dim=-1)
    state = {"token": token, "signs": read, "written": written}
    return {"embeddings": embeddings}, {k: v.contiguous().numpy() for k, v in state.items()}
