"""The landmark encoder: a stream each for hands, face and body, then layers over time."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedConfig, PreTrainedModel

from signscribe.models import landmark_features as features
from signscribe.models.output import EncoderOutput

LEAD_SHARPNESS = 8.0  # how quickly a hand's lead turns into certainty that it is the dominant one
WORD_SIZE = 0.005  # of a new word vector's numbers: small, so that its first clips outweigh them
# Checkpoints that have no `members` hold their one network at the top level.
ONE_MEMBER = {r"^(hand|body|face|join|blocks|head|focus|center)\.": r"members.0.\1."}


class LandmarkConfig(PreTrainedConfig):
    model_type = "signscribe_landmarks"

    def __init__(
        self,
        hidden_size: int = 192,
        layers: str = "ccacca",  # c: convolution over time, a: attention
        dropout: float = 0.1,
        drop_path: float = 0.1,
        logit_scale: float = 16.0,
        score_temperature: float = 1.0,  # fitted on validation, so that scores are chances
        members: int = 1,
        embedding_size: int = 0,  # that all members share; 0: each has `hidden_size` of its own
        dominant_hand: bool = False,
        fine_motion: bool = False,
        feature_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        self.hidden_size, self.layers = hidden_size, layers
        self.dropout, self.drop_path, self.logit_scale = dropout, drop_path, logit_scale
        self.score_temperature = score_temperature
        self.members, self.dominant_hand, self.fine_motion = members, dominant_hand, fine_motion
        self.embedding_size, self.feature_dropout = embedding_size, feature_dropout
        super().__init__(**kwargs)


class Convolution(nn.Module):
    KERNEL = 5

    def __init__(self, width: int) -> None:
        super().__init__()
        self.expand = nn.Linear(width, 2 * width)
        self.kernel = nn.Conv2d(width, width, (1, self.KERNEL), groups=width)
        self.project = nn.Linear(width, width)

    def forward(self, steps: Tensor) -> Tensor:
        # A channels-last picture needs no copy, and as one column it trains fastest on a CPU.
        column = functional.glu(self.expand(steps))[:, :, None].permute(0, 3, 1, 2)
        weight, bias = self.kernel.weight.mT, self.kernel.bias
        mixed = functional.conv2d(column, weight, bias, padding="same", groups=len(weight))
        return self.project(functional.silu(mixed.permute(0, 2, 3, 1)[:, :, 0]))


class Attention(nn.Module):
    HEADS = 4

    def __init__(self, width: int) -> None:
        super().__init__()
        self.expand = nn.Linear(width, 3 * width)
        self.project = nn.Linear(width, width)

    def forward(self, steps: Tensor) -> Tensor:
        query, key, value = (
            self.expand(steps).unflatten(-1, (3, self.HEADS, -1)).permute(2, 0, 3, 1, 4)
        )
        weights = (query @ key.transpose(-1, -2) * query.shape[-1] ** -0.5).softmax(dim=-1)
        return self.project((weights @ value).transpose(1, 2).flatten(2))


class Block(nn.Module):
    """A residual layer, which training skips for a random share of the clips."""

    def __init__(self, layer: nn.Module, config: LandmarkConfig) -> None:
        super().__init__()
        self.norm, self.layer = nn.LayerNorm(config.hidden_size), layer
        self.skip = nn.Dropout(config.drop_path)

    def forward(self, steps: Tensor) -> Tensor:
        return steps + self.layer(self.norm(steps)) * self.skip(torch.ones_like(steps[:, :1, :1]))


class StepNorm(nn.BatchNorm1d):
    """Batch norm over all steps of all clips."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.flatten(0, 1)).view_as(input)


def _stream(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, hidden), StepNorm(hidden), nn.SiLU(), nn.Linear(hidden, outputs)
    )


class Member(nn.Module):
    """One network, from the features of each step to its embedding."""

    def __init__(self, config: LandmarkConfig) -> None:
        super().__init__()
        width, outputs = config.hidden_size, config.embedding_size or config.hidden_size
        hand_features = features.HAND_FEATURES + features.FINE_FEATURES * config.fine_motion
        self.hand = _stream(hand_features, width, width)
        self.body = _stream(features.BODY_FEATURES, 32, 32)
        self.face = _stream(features.FACE_FEATURES, 32, 32)
        self.join = nn.Sequential(nn.Linear(2 * width + 64, width), StepNorm(width))
        kinds = {"c": Convolution, "a": Attention}
        self.blocks = nn.Sequential(*(Block(kinds[k](width), config) for k in config.layers))
        self.head = nn.Sequential(nn.LayerNorm(width), _stream(width, 2 * width, outputs))
        self.focus = nn.Linear(width, 1)
        self.center = StepNorm(outputs)

    def forward(self, hands: Tensor, body: Tensor, face: Tensor, mixup: float) -> Tensor:
        """`hands` holds all right hands, then all left ones.

        Outside training, the clips' mirror images follow them in `body` and `face`.
        """
        right, left = self.hand(hands).unflatten(0, (2, -1))
        if not self.training:
            right, left = torch.cat([right, left]), torch.cat([left, right])
        steps = self.join(torch.cat([right, left, self.body(body), self.face(face)], dim=-1))
        steps = self.blocks(steps.lerp(steps.roll(1, 0), mixup) if mixup else steps)
        # Lifting and lowering the hands says little, so each step is weighted.
        return self.center(self.head(steps) * (2 * self.focus(steps).sigmoid()))


class LandmarkModel(PreTrainedModel):
    """Members that learn apart and answer together.

    Their embeddings are averaged where they share the word vectors, and else joined end to end.
    A clip and its mirror image are blended by which is right-handed, so handedness cannot matter.
    """

    config_class = LandmarkConfig
    main_input_name = "points"

    def __init__(self, config: LandmarkConfig) -> None:
        super().__init__(config)
        self.members = nn.ModuleList(Member(config) for _ in range(config.members))
        self.dropout = nn.Dropout(config.dropout)
        width = config.embedding_size or config.members * config.hidden_size
        self.words = nn.Linear(width, len(config.id2label or ()), bias=False)
        self.post_init()

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        kwargs.setdefault("key_mapping", ONE_MEMBER)
        return super().from_pretrained(*args, **kwargs)

    def _init_weights(self, module: nn.Module) -> None:
        if module is self.words:
            nn.init.normal_(self.words.weight, std=WORD_SIZE)
        elif isinstance(module, nn.Linear | nn.Conv2d | nn.LayerNorm | StepNorm):
            module.reset_parameters()

    def forward(self, points: Tensor, mixup: float = 0.0) -> EncoderOutput:
        """`points` as `LandmarkProcessor` gives them. Logits are read from the mean embedding.

        In training, `mixup` is the share of the previous clip that is blended into each, and the
        only output is logits, members × clips × words.
        """
        sharpness = LEAD_SHARPNESS * self.config.dominant_hand
        right_handed = (features.right_lead(points) * sharpness).sigmoid()[:, None, None]
        mirrored = features.mirror(points)
        if self.training:
            as_seen = torch.rand_like(right_handed) < right_handed
            points = torch.where(as_seen[..., None], points, mirrored)
            mirrored = features.mirror(points)
        both = torch.cat([points, mirrored])
        withheld = self.config.feature_dropout * self.training
        hands = features.hand_features(both, self.config.fine_motion, withheld)
        views = points if self.training else both
        body, face = features.body_features(views), features.face_features(views)
        each = [member(hands, body, face, mixup) for member in self.members]
        words = self._directions(self.words.weight)
        if self.training:
            meanings = self.dropout(torch.stack([steps.mean(dim=1) for steps in each]))
            cosines = functional.normalize(meanings, dim=-1) @ words.permute(1, 2, 0)
            return EncoderOutput(logits=cosines * self.config.logit_scale)
        joined = torch.stack(each).mean(0) if self.config.embedding_size else torch.cat(each, -1)
        as_seen, flipped = joined.unflatten(0, (2, -1))
        embeddings = as_seen * right_handed + flipped * (1 - right_handed)
        cosines = self._directions(embeddings.mean(dim=1)).flatten(1) @ words.flatten(1).T
        scale = self.config.logit_scale / (words.shape[1] * self.config.score_temperature)
        return EncoderOutput(embeddings=embeddings, logits=cosines * scale)

    def _directions(self, vectors: Tensor) -> Tensor:
        """Each member's own part of each vector, or the one that they share, at length 1."""
        count = 1 if self.config.embedding_size else self.config.members
        return functional.normalize(vectors.unflatten(1, (count, -1)), dim=-1)
