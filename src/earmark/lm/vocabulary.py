"""The one vocabulary that all models of a language share, and each model's own list of words."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

# The first three numbers of every vocabulary, and the first three word classes.
UNKNOWN, START, END = range(3)
MARKS = ("<unk>", "<s>", "</s>")

_UNLISTED_SHARE = 0.05


class Lexicon:
    """A distribution over every possible word: those of a frequency list, and `room` equally rare others.

    A model hands the probability of its unknown word out to all the words it lacks, in proportion to these shares.
    So models trained on different texts are distributions over the same vocabulary, and their perplexities compare.
    """

    def __init__(self, frequencies: Mapping[str, float] | None = None, room: int = 1_000_000) -> None:
        self._frequencies = frequencies or {}
        listed = sum(self._frequencies.values()) or 1.0
        self._total = listed / (1 - _UNLISTED_SHARE) if frequencies else listed
        self._unlisted = self._total * (_UNLISTED_SHARE if frequencies else 1) / room

    def shares(self, words: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self._frequencies.get, words, repeat(self._unlisted)), float, len(words)) / self._total


class Vocabulary:
    """The words that one model knows, numbered from len(MARKS)."""

    def __init__(self, words: Sequence[str], lexicon: Lexicon | None = None) -> None:
        self.words = words
        self.lexicon = lexicon or Lexicon()

    def __len__(self) -> int:
        return len(MARKS) + len(self.words)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(MARKS), len(self)), strict=True))

    def translate(self, words: Sequence[str]) -> np.ndarray:
        """Our number for each of the marks and then for each of `words`."""
        known = np.fromiter(map(self._ids.get, words, repeat(UNKNOWN)), np.int64, len(words))
        return np.concatenate([np.arange(len(MARKS)), known])

    @cached_property
    def shares(self) -> np.ndarray:
        """By number: the lexicon's share. That of UNKNOWN is all the rest; START and END have none."""
        known = self.lexicon.shares(self.words)
        return np.concatenate([[max(1 - known.sum(), 1e-9), 0, 0], known])

    def log_shares_of_unknown(self, words: Sequence[str], translated: np.ndarray) -> np.ndarray:
        """Like `translated`: log P(word | UNKNOWN) for the words that we lack, and 0 for all others."""
        shares = np.concatenate([np.ones(len(MARKS)), self.lexicon.shares(words) / self.shares[UNKNOWN]])
        return np.where(translated == UNKNOWN, np.log(np.minimum(shares, 1)), 0)

    def to_array(self) -> np.ndarray:
        return np.frombuffer("".join(f"{word}\n" for word in self.words).encode(), np.uint8)

    @classmethod
    def from_array(cls, array: np.ndarray, lexicon: Lexicon | None) -> "Vocabulary":
        return cls(array.tobytes().decode().split("\n")[:-1], lexicon)
