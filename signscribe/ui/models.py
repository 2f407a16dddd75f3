"""The checkpoints that the app was started with. A visitor can choose among them only."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from signscribe.encoder import Encoder
from signscribe.errors import SignscribeError
from signscribe.recognizer import Recognizer
from signscribe.translator import Translator

SHIPPED_TITLE = "Signscribe landmarks"


@dataclass(frozen=True)
class Models:
    recognizers: dict[str, Recognizer]  # by title; the first is the default
    shipped: Recognizer  # the dictionary and practice need its 2,000 words
    translator: Translator | None = None  # None: the one that ships

    @classmethod
    def load(
        cls, names: Sequence[str], tracker: str | None = None, translator: str | None = None
    ) -> Self:
        shipped = Recognizer.from_pretrained(tracker=tracker)
        recognizers: dict[str, Recognizer] = {}
        for name in dict.fromkeys(names):
            # A folder goes by its last part, so that visitors do not learn the server's paths.
            title = Path(name).resolve().name if Path(name).is_dir() else name
            if title in recognizers:
                title = f"{title} ({len(recognizers) + 1})"
            recognizers[title] = Recognizer(Encoder.from_pretrained(name), shipped.networks)
        named = translator and Translator.from_pretrained(translator, tracker=shipped.networks)
        return cls(recognizers or {SHIPPED_TITLE: shipped}, shipped, named or None)

    @property
    def titles(self) -> list[str]:
        return list(self.recognizers)

    def __getitem__(self, title: object) -> Recognizer:
        chosen = self.recognizers.get(str(title or self.titles[0]))
        if chosen is None:
            raise SignscribeError("This app was not started with that model")
        return chosen
