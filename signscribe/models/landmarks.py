"""The landmark encoder: a stream each for hands, face and body, then layers over time."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedConfig, PreTrainedModel

from signscribe.models import landmark_features as features
from signscribe.models.output import EncoderOutput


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
        **kwargs: Any,
    ) -> None:
        self.hidden_size, self.layers = hidden_size, layers
        self.dropout, self.drop_path, self.logit_scale = dropout, drop_path, logit_scale
        self.score_temperature = score_temperature
        super().__init__(**kwargs)


class Convolution(nn.Module):
    KERNEL = 5

    def __init__(self, width: int) -> None:
        super().__init__()
        self.expand = nn.Linear(width, 2 * width)
        self.kernel = nn.Conv2d(width, width, (1, self.KERNEL), padding="same", groups=width)
        self.project = nn.Linear(width, width)

    def forward(self, steps: Tensor) -> Tensor:
        gated = functional.glu(self.expand(steps))
        # As a channels-last picture one row high, which needs no copy and is fast on a CPU.
        mixed = self.kernel(gated[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0]
        return self.project(functional.silu(mixed))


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


class LandmarkModel(PreTrainedModel):
    """Outside training it reads each clip and its mirror image, so handedness cannot matter."""

    config_class = LandmarkConfig
    main_input_name = "points"

    def __init__(self, config: LandmarkConfig) -> None:
        super().__init__(config)
        width = config.hidden_size
        self.hand = _stream(features.HAND_FEATURES, width, width)
        self.body = _stream(features.BODY_FEATURES, 32, 32)
        self.face = _stream(features.FACE_FEATURES, 32, 32)
        self.join = nn.Sequential(nn.Linear(2 * width + 64, width), StepNorm(width))
        kinds = {"c": Convolution, "a": Attention}
        self.blocks = nn.Sequential(*(Block(kinds[k](width), config) for k in config.layers))
        self.head = nn.Sequential(nn.LayerNorm(width), _stream(width, 2 * width, width))
        self.focus = nn.Linear(width, 1)
        self.center = StepNorm(width)
        self.dropout = nn.Dropout(config.dropout)
        self.words = nn.Linear(width, len(config.id2label or ()), bias=False)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear | nn.Conv2d | nn.LayerNorm | StepNorm):
            module.reset_parameters()

    def forward(self, points: Tensor, mixup: float = 0.0) -> EncoderOutput:
        """`points` as `LandmarkProcessor` gives them. Logits are read from the mean embedding.

        In training, `mixup` is the share of the previous clip that is blended into each.
        """
        mirrored = features.mirror(points)
        hands = self.hand(features.hand_features(torch.cat([points, mirrored])))
        right, left = hands.unflatten(0, (2, -1))
        if self.training:
            steps = self._join(points, right, left)
            embeddings = self._embed(steps.lerp(steps.roll(1, 0), mixup) if mixup else steps)
        else:
            both = self._join(torch.cat([points, mirrored]), hands, torch.cat([left, right]))
            embeddings = self._embed(both).unflatten(0, (2, -1)).mean(dim=0)
        meaning = functional.normalize(self.dropout(embeddings.mean(dim=1)), dim=-1)
        cosines = meaning @ functional.normalize(self.words.weight, dim=-1).T
        scale = self.config.logit_scale / (1.0 if self.training else self.config.score_temperature)
        return EncoderOutput(embeddings=embeddings, logits=cosines * scale)

    def _join(self, points: Tensor, right: Tensor, left: Tensor) -> Tensor:
        body = self.body(features.body_features(points))
        face = self.face(features.face_features(points))
        return self.join(torch.cat([right, left, body, face], dim=-1))

    def _embed(self, steps: Tensor) -> Tensor:
        steps = self.blocks(steps)
        # Lifting and lowering the hands says little, so each step is weighted.
        return self.center(self.head(steps) * (2 * self.focus(steps).sigmoid()))
