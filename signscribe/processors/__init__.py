"""A clip → an encoder's input. NumPy only, so that an exported model runs without PyTorch."""

from signscribe.processors.base import Processor
from signscribe.processors.landmarks import LandmarkProcessor

__all__ = ["LandmarkProcessor", "Processor"]
