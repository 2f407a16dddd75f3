"""A clip → an encoder's input. NumPy only, so that an exported model runs without PyTorch."""

from signscribe.processors.base import Processor
from signscribe.processors.landmarks import LandmarkProcessor
from signscribe.processors.pictures import PictureProcessor

__all__ = ["LandmarkProcessor", "PictureProcessor", "Processor"]
