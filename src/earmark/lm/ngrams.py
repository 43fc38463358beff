"""A back-off n-gram model over integers, held as sorted arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

Arrays = Mapping[str, np.ndarray]

NEVER = -99 * np.log(10)  # ARPA's stand-in for log 0


class Level(NamedTuple):
    """The n-grams of one order. A key is (place of the first n - 1 symbols in the level below) * size + last symbol."""

    keys: np.ndarray
    log_probabilities: np.ndarray
    log_backoffs: np.ndarray

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The place of each key, or -1."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1)


@dataclass(frozen=True, eq=False)
class Ngrams:
    """`levels[0]` has every symbol, in order."""

    levels: Sequence[Level]

    @property
    def order(self) -> int:
        return len(self.levels)

    @property
    def size(self) -> int:
        return len(self.levels[0].keys)

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where each row of symbols stands in its level, or -1."""
        places = rows[:, 0]
        for n in range(1, rows.shape[1]):
            places = self.levels[n].find(places * self.size + rows[:, n])  # after a -1 the key is negative: not found
        return places

    def rows(self, order: int) -> np.ndarray:
        """The symbols of each n-gram of that order."""
        prefixes, last = np.divmod(self.levels[order - 1].keys, self.size)
        return last[:, None] if order == 1 else np.column_stack([self.rows(order - 1)[prefixes], last])

    def predict(self, windows: np.ndarray) -> np.ndarray:
        """For each row, the log probability of its last symbol after the others."""
        last = windows[:, -1]
        result = self.levels[0].log_probabilities[last].astype(float)
        for n in range(1, min(self.order, windows.shape[1])):
            histories = self.places(windows[:, -n - 1 : -1])
            seen = np.flatnonzero(histories >= 0)
            result[seen] += self.levels[n - 1].log_backoffs[histories[seen]]
            places = self.levels[n].find(histories[seen] * self.size + last[seen])
            result[seen[places >= 0]] = self.levels[n].log_probabilities[places[places >= 0]]
        return result

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {}
        for n, level in enumerate(self.levels, 1):
            steps = np.diff(level.keys, prepend=0)  # small numbers, which compress well
            arrays[f"steps{n}"] = steps.astype(np.min_scalar_type(steps.max(initial=0)))
            arrays[f"probabilities{n}"] = level.log_probabilities
            arrays[f"backoffs{n}"] = level.log_backoffs
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, size: int) -> "Ngrams":
        """Raises ValueError or KeyError unless the arrays are a model over `size` symbols."""
        levels: list[Level] = []
        while not levels or any(name.endswith(str(len(levels) + 1)) for name in arrays):
            n = len(levels) + 1
            keys = np.cumsum(checked(arrays[f"steps{n}"], "u"), dtype=np.int64)
            limit = size * (len(levels[-1].keys) if levels else 1)
            if (np.diff(keys, prepend=-1, append=limit) <= 0).any() or (not levels and len(keys) != size):
                raise ValueError(f"the {n}-grams are out of order or out of range")
            values = (checked(arrays[f"{name}{n}"], "f", len(keys)) for name in ("probabilities", "backoffs"))
            levels.append(Level(keys, *(column.astype(np.float32) for column in values)))
        return cls(levels)


def checked(array: np.ndarray, kind: str, length: int | None = None) -> np.ndarray:
    """`array`, if it is a vector of that kind and length and its fractions could be logarithms of probabilities."""
    if array.ndim != 1 or array.dtype.kind != kind or length not in (None, len(array)):
        raise ValueError("an array has the wrong type or shape")
    if kind == "f" and not (np.abs(array) < 1000).all():
        raise ValueError("an array holds an impossible value")
    return array
