"""The PyTorch models. Importing this makes them known to `AutoModel` and `AutoProcessor`."""

from transformers import AutoConfig, AutoModel, AutoProcessor

from signscribe.models.landmarks import LandmarkConfig, LandmarkModel
from signscribe.processors import LandmarkProcessor

for config, model, processor in [(LandmarkConfig, LandmarkModel, LandmarkProcessor)]:
    AutoConfig.register(config.model_type, config)
    AutoModel.register(config, model)
    AutoProcessor.register(config, processor)
