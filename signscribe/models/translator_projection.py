"""Sign embeddings → vectors that T5 reads in place of tokens.

A projection gives each embedding a row of slots, and says which of them it uses.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

TOKEN_SCALE = 20.0  # about the size of one number in T5's token embeddings
CANDIDATES = 8  # words that one sign's slots may blend


class LinearProjection(nn.Module):
    """One slot an embedding. T5 has to learn what it means."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, hidden)

    def forward(self, embeddings: Tensor, tokens: nn.Embedding) -> tuple[Tensor, Tensor]:
        slots = self.linear(functional.layer_norm(embeddings, embeddings.shape[-1:])) * TOKEN_SCALE
        return slots[:, :, None], torch.ones_like(slots[:, :, :1], dtype=torch.bool)


class WordProjection(nn.Module):
    """Spells each sign in T5's own tokens, as a blend of the words that it is nearest to.

    So T5 reads the signs from the first step, and only has to learn to make sentences of them.
    """

    vectors: Tensor  # words × width: each word's typical embedding
    prior: Tensor  # words: the logarithm of how often each is signed
    spellings: Tensor  # words × slots: token ids, then zeros

    def __init__(self, width: int, hidden: int, words: int, slots: int) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.zeros(words, width))
        self.register_buffer("prior", torch.zeros(words))
        self.register_buffer("spellings", torch.zeros(words, slots, dtype=torch.int32))
        self.log_sharpness = nn.Parameter(torch.zeros(1))
        self.linear = nn.Linear(width, hidden)  # whatever the words leave unsaid

    def forward(self, embeddings: Tensor, tokens: nn.Embedding) -> tuple[Tensor, Tensor]:
        directions = functional.normalize(embeddings, dim=-1)
        with torch.autocast(embeddings.device.type, enabled=False):  # bf16 would tie near words
            scores = directions @ self.vectors.T * self.log_sharpness.exp() + self.prior
        scores, words = scores.topk(min(CANDIDATES, len(self.vectors)))
        spellings = functional.embedding(words, self.spellings)
        used = spellings > 0
        # Only words of as many tokens as the likeliest can share its slots.
        lengths = used.sum(dim=-1)
        shares = scores.masked_fill(lengths != lengths[..., :1], -torch.inf).softmax(dim=-1)
        spelled = (shares[..., None, None] * tokens(spellings)).sum(dim=2)
        return spelled + self.linear(directions)[:, :, None] * TOKEN_SCALE, used[:, :, 0]
