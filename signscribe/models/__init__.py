"""The PyTorch models. Importing this makes them known to `AutoModel` and `AutoProcessor`."""

from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor

from signscribe.models.landmarks import LandmarkConfig, LandmarkModel
from signscribe.models.movinet import MoViNetConfig, MoViNetModel
from signscribe.models.translator import TranslatorConfig, TranslatorModel
from signscribe.processors import LandmarkProcessor, PictureProcessor

_ENCODERS: list[tuple[Any, Any, Any]] = [
    (LandmarkConfig, LandmarkModel, LandmarkProcessor),
    (MoViNetConfig, MoViNetModel, PictureProcessor),
]
for config, model, processor in _ENCODERS:
    AutoConfig.register(config.model_type, config)
    AutoModel.register(config, model)
    AutoProcessor.register(config, processor)

AutoConfig.register(TranslatorConfig.model_type, TranslatorConfig)
AutoModel.register(TranslatorConfig, TranslatorModel)
