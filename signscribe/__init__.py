"""American Sign Language video into English."""

import importlib
import os

import wrapt

from signscribe.errors import SignscribeError
from signscribe.recognizer import Recognition, Recognizer, Sign
from signscribe.translator import Translation, Translator

__all__ = ["Recognition", "Recognizer", "Sign", "SignscribeError", "Translation", "Translator"]

# These libraries report on their use unless told not to, and read this as they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")

# AutoModel learns our classes once a program imports transformers. The default model runs
# without it, and starts seconds sooner.
wrapt.register_post_import_hook(
    lambda _: importlib.import_module("signscribe.models"), "transformers"
)
