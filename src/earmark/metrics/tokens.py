"""Text as the metrics see it: ROUGE-1.5.5's tokens for ASCII, and the same idea in every other script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any, Literal

from earmark.errors import OptionError
from earmark.text import language

Chinese = Literal["characters", "words"]

_ASCII_TOKEN = re.compile("[a-z0-9]+")
_SHORTEST_STEMMED = 4
_SKIP = 4


class Text:
    """A summary or reference, tokenized once however often it is scored. A string has a sentence a line."""

    def __init__(self, sentences: str | Sequence[str], stem: bool = False, chinese: Chinese = "characters") -> None:
        if chinese not in ("characters", "words"):
            raise OptionError(f"Chinese is scored by characters or words, not {chinese!r}")
        lines = sentences.split("\n") if isinstance(sentences, str) else sentences
        self.sentences = [tokens for line in lines if (tokens := tokenize(line, stem, chinese))]
        self.words = list(chain.from_iterable(self.sentences))

    @cached_property
    def unigrams(self) -> Counter:
        return Counter(self.words)

    @cached_property
    def bigrams(self) -> Counter:
        """They cross sentence ends, as in ROUGE-1.5.5."""
        return Counter(zip(self.words, self.words[1:], strict=False))

    @cached_property
    def skip_units(self) -> Counter:
        """Pairs at most four words apart, and unigrams, of which ROUGE-1.5.5 forgets the last."""
        pairs = (zip(self.words, self.words[gap + 1 :], strict=False) for gap in range(_SKIP + 1))
        return Counter(chain(self.words[:-1], *pairs))


def tokenize(text: str, stem: bool = False, chinese: Chinese = "characters") -> list[str]:
    """Lower-case runs of letters and digits. In scripts without spaces, each character is a token."""
    tokens = _ASCII_TOKEN.findall(text.lower()) if text.isascii() else _any_script(text, chinese)
    if not stem:
        return tokens
    stems = language.stems(tokens, "porter")
    return [short if len(token) >= _SHORTEST_STEMMED else token for token, short in zip(tokens, stems, strict=True)]


def _any_script(text: str, chinese: Chinese) -> list[str]:
    tokens: list[str] = []
    for han, other in _pattern().findall(unicodedata.normalize("NFC", text)):
        run = unicodedata.normalize("NFKC", han or other).casefold()
        if not han:
            tokens.append(run)
        else:
            tokens += language.tokenize(run, "zh") if chinese == "words" else run
    return tokens


@cache
def _pattern() -> Any:
    import regex

    han = r"[\p{Han}&&[\p{L}\p{Nl}]]"
    unspaced = r"[[\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
    spaced = rf"[[\p{{L}}\p{{Nd}}]--{han}--{unspaced}--\u02bc]"
    mark = r"[\p{M}--\p{Variation_Selector}--\p{Me}]"
    return regex.compile(rf"({han}+)|({unspaced}{mark}*|{spaced}[{spaced}{mark}]*)", regex.V1)
