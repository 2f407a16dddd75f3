"""MoViNet, with a head that gives an embedding for each frame as well as word logits."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel

from signscribe.errors import ModelError
from signscribe.models.movinet_layers import Bottleneck, StreamState, Timeline, convolution
from signscribe.models.output import EncoderOutput

# A stage is its width, its stride and its blocks: kernel in time, in space, and expanded width.
Stage = tuple[int, int, list[tuple[int, int, int]]]

# fmt: off
VARIANTS: dict[str, dict[str, Any]] = {
    # Not one of the paper's: small enough to train on a CPU.
    "mini": {"stem_width": 16, "head_width": 192, "stages": [
        (24, 2, [(1, 3, 32)]),
        (48, 2, [(1, 3, 96), (3, 3, 96)]),
        (80, 2, [(1, 3, 160), (3, 3, 192), (3, 3, 192)]),
    ]},
    "a0": {"stem_width": 8, "head_width": 480, "stages": [
        (8, 2, [(1, 5, 24)]),
        (32, 2, [(3, 3, 80), (3, 3, 80), (3, 3, 80)]),
        (56, 2, [(5, 3, 184), (3, 3, 112), (3, 3, 184)]),
        (56, 1, [(5, 3, 184), (3, 3, 184), (3, 3, 184), (3, 3, 184)]),
        (104, 2, [(5, 3, 384), (1, 5, 280), (1, 5, 280), (1, 5, 344)]),
    ]},
    "a2": {"stem_width": 16, "head_width": 640, "stages": [
        (16, 2, [(1, 5, 40), (3, 3, 40), (3, 3, 64)]),
        (40, 2, [(3, 3, 96), (3, 3, 120), (3, 3, 96), (3, 3, 96), (3, 3, 120)]),
        (72, 2, [(5, 3, 240), (3, 3, 160), (3, 3, 240), (3, 3, 192), (3, 3, 240)]),
        (72, 1, [(5, 3, 240), (3, 3, 240), (3, 3, 240), (3, 3, 240), (1, 5, 144), (3, 3, 240)]),
        (144, 2, [(5, 3, 480), (1, 5, 384), (1, 5, 384), (1, 5, 480), (1, 5, 480), (3, 3, 480),
                  (1, 3, 576)]),
    ]},
}
# fmt: on
NARROW_WIDTH = 128  # between the head's two convolutions


class MoViNetConfig(PreTrainedConfig):
    """The defaults are A2's. `MoViNetConfig(**VARIANTS["a0"])` is the lighter one."""

    model_type = "signscribe_movinet"

    def __init__(
        self,
        stages: list[Stage] | None = None,
        stem_width: int = VARIANTS["a2"]["stem_width"],
        head_width: int = VARIANTS["a2"]["head_width"],
        hidden_size: int = 768,
        image_size: int = 224,
        causal: bool = True,  # whether a frame's embedding depends on no later frame
        dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        self.stages = stages or VARIANTS["a2"]["stages"]
        self.stem_width, self.head_width, self.hidden_size = stem_width, head_width, hidden_size
        self.image_size, self.causal, self.dropout = image_size, causal, dropout
        super().__init__(**kwargs)


class MoViNetModel(PreTrainedModel):
    config_class = MoViNetConfig
    main_input_name = "pixel_values"

    def __init__(self, config: MoViNetConfig) -> None:
        super().__init__(config)
        self.stem = convolution(3, config.stem_width, kernel=3, stride=2)
        self.stages = nn.ModuleList()
        width, side = config.stem_width, math.ceil(config.image_size / 2)
        for outputs, stride, blocks in config.stages:
            first = Bottleneck(width, outputs, blocks[0], stride)
            others = [Bottleneck(outputs, outputs, block, 1) for block in blocks[1:]]
            self.stages.append(nn.ModuleList([first, *others]))
            width, side = outputs, math.ceil(side / stride)
        self.head = nn.Sequential(
            convolution(width, config.head_width),
            # In place of pooling, these two keep where in the picture each thing is.
            convolution(config.head_width, NARROW_WIDTH, kernel=3, stride=2),
            nn.Conv2d(NARROW_WIDTH, config.hidden_size, math.ceil(side / 2)),
            nn.Hardswish(),
            nn.Flatten(),
        )
        self.dropout = nn.Dropout(config.dropout)
        self.classifier = nn.Linear(config.hidden_size, config.num_labels or 0)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear | nn.Conv2d | nn.Conv3d):
            module.reset_parameters()

    def forward(self, pixel_values: Tensor) -> EncoderOutput:
        """`pixel_values` is clips × N × 3 × side × side, and there are N embeddings a clip."""
        return self._read(pixel_values, Timeline(pixel_values.shape[1], self.config.causal))

    def stream(
        self, pixel_values: Tensor, state: StreamState | None = None
    ) -> tuple[EncoderOutput, StreamState]:
        """Read a clip's next frames, given the last call's state. Logits are for all so far."""
        if not self.config.causal:
            raise ModelError("Only a causal MoViNet can read a clip in pieces")
        timeline = Timeline(pixel_values.shape[1], True, dict(state or {}))
        return self._read(pixel_values, timeline), timeline.state

    def _read(self, pixel_values: Tensor, timeline: Timeline) -> EncoderOutput:
        frames = pixel_values.transpose(0, 1).flatten(0, 1)
        features = self.stem(frames.contiguous(memory_format=torch.channels_last))
        for block in self.stages.modules():
            if isinstance(block, Bottleneck):
                features = block(features, timeline)
        embeddings = timeline.by_frame(self.head(features))
        logits = self.classifier(self.dropout(timeline.mean(self.classifier, embeddings)[-1]))
        return EncoderOutput(embeddings=embeddings.transpose(0, 1), logits=logits)
