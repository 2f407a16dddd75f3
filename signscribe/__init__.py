"""American Sign Language video into English."""

import importlib

import wrapt

from signscribe.errors import SignscribeError
from signscribe.recognizer import Recognition, Recognizer, Sign

__all__ = ["Recognition", "Recognizer", "Sign", "SignscribeError"]

# AutoModel learns our classes once a program imports transformers. The default model runs
# without it, and starts seconds sooner.
wrapt.register_post_import_hook(
    lambda _: importlib.import_module("signscribe.models"), "transformers"
)
