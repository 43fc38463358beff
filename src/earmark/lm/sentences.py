"""Tokenised text as integers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from earmark.lm.vocabulary import END, MARKS, START


@dataclass(frozen=True, eq=False)
class Sentences:
    """`ids` has the place in `words` of each token, and `lengths` the number of tokens in each sentence."""

    words: Sequence[str]
    ids: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Sentences":
        places: dict[str, int] = defaultdict(count().__next__)
        ids, lengths = array("q"), array("q")
        for sentence in sentences:  # one at a time, so that a large text is never held as strings
            ids.extend(map(places.__getitem__, sentence))
            lengths.append(len(sentence))
        return cls(list(places), np.array(ids), np.array(lengths))

    @classmethod
    def joined(cls, parts: Sequence["Sentences"]) -> "Sentences":
        places = {word: place for place, word in enumerate(dict.fromkeys(w for part in parts for w in part.words))}
        ids = [np.array([places[word] for word in part.words], np.int64)[part.ids] for part in parts]
        nothing = np.zeros(0, np.int64)
        return cls(
            list(places), np.concatenate([nothing, *ids]), np.concatenate([nothing, *(p.lengths for p in parts)])
        )

    def stream(self) -> np.ndarray:
        """Each sentence that has words between START and END, with words numbered from len(MARKS)."""
        lengths = self.lengths[self.lengths > 0]
        ends = np.cumsum(lengths + 2) - 1
        stream = np.full(lengths.sum() + 2 * len(lengths), -1)
        stream[ends], stream[ends - lengths - 1] = END, START
        stream[stream < 0] = self.ids + len(MARKS)
        return stream

    def windows(self, width: int, ends: bool = False) -> np.ndarray:
        """A row for each token, and with `ends` for each END: its history, padded with START, and last itself."""
        stream = self.stream()
        positions = np.flatnonzero(stream != START if ends else stream >= len(MARKS))
        starts = np.maximum.accumulate(np.where(stream == START, np.arange(len(stream)), 0))[positions]
        return stream[np.maximum(positions[:, None] + np.arange(1 - width, 1), starts[:, None])]
