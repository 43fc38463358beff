"""How to listen."""

import re
from dataclasses import dataclass

from earmark.errors import OptionError
from earmark.recognition.models import resolve
from earmark.text.display import one_line
from earmark.text.language import code_of


@dataclass(frozen=True)
class Settings:
    model: str = "small"  # a size, a Hugging Face id or a folder
    language: str | None = None  # None: detect it
    device: str = "auto"
    vocabulary: str | None = None  # names and jargon
    split_channels: bool = False  # each channel is one speaker
    cache: bool = True

    def __post_init__(self) -> None:
        if not re.fullmatch(r"auto|cpu|(cuda|mps)(:\d{1,3})?", self.device):
            raise OptionError(f"unknown device {self.device!r}; use auto, cpu, cuda, or cuda:1 for the second GPU")

    @property
    def terms(self) -> str | None:
        """The vocabulary on one line."""
        lines = (one_line(line).strip(" ,") for line in (self.vocabulary or "").splitlines())
        return ", ".join(filter(None, lines)) or None

    @property
    def traditional(self) -> bool:
        """Whether Mandarin is wanted in Traditional characters."""
        return bool(re.match(r"zh[-_](hant|tw|hk|mo)", (self.language or "").lower()))

    def key(self) -> tuple[object, ...]:
        """All that decides the words, in one form however it was spelled."""
        language = self.language and code_of(self.language)
        return resolve(self.model).key, language, self.traditional, self.terms, self.split_channels
