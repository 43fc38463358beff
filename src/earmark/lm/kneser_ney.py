"""Interpolated Kneser-Ney smoothing with three discounts (Chen and Goodman 1998), stored in back-off form."""

from typing import NamedTuple

import numpy as np

from earmark.lm.ngrams import NEVER, Level, Ngrams
from earmark.lm.vocabulary import END, START

_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
_LEAST_DISCOUNT = 0.1  # so that a text which repeats itself still leaves something for what it never said
_END_SHARE = 0.05


class _Counted(NamedTuple):
    keys: np.ndarray
    counts: np.ndarray
    suffixes: np.ndarray  # the place of the last n - 1 symbols in the level below
    opens: np.ndarray  # whether it begins with START


def estimate(stream: np.ndarray, shares: np.ndarray, order: int, min_count: int = 1) -> Ngrams:
    """The model of `stream`, sentences between START and END, over the symbols 0 to len(shares) - 1.

    Unigrams are interpolated with `shares` in place of the uniform distribution. Longer n-grams seen fewer than
    `min_count` times are left out, and their probability goes to the level below.
    """
    size = len(shares)
    counted = _count(stream, size, order)
    lower = shares / shares.sum() * (1 - _END_SHARE)
    lower[END] = _END_SHARE
    places = np.zeros(1, np.int64)  # of the level below, once it is pruned
    levels: list[Level] = []
    for n, level in enumerate(counted):
        counts = _adjusted_counts(level, counted[n + 1] if n + 1 < order else None)
        kept = (level.counts >= min_count) | (n == 0)
        histories, last = np.divmod(level.keys, size)
        counts[last == START] = 0
        own, left = discounted(counts, histories, len(places), kept)
        lower = own + left[histories] * lower[level.suffixes]
        if levels:
            levels[-1].log_backoffs[:] = np.log(left[places >= 0])
        logs = np.log(lower[kept], out=np.full(kept.sum(), NEVER), where=lower[kept] > 0).astype(np.float32)
        levels.append(Level((places[histories] * size + last)[kept], logs, np.zeros_like(logs)))
        places = np.where(kept, np.cumsum(kept) - 1, -1)
    return Ngrams(levels)


def discounted(
    counts: np.ndarray, groups: np.ndarray, group_count: int, kept: np.ndarray | bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Each count's discounted share of its group, and the share that each group has left over."""
    totals = np.bincount(groups, counts, group_count)
    own = (counts - discounts(counts)[np.minimum(counts, 3)]) * kept / np.maximum(totals[groups], 1)
    return own, 1 - np.bincount(groups, own, group_count)


def discounts(counts: np.ndarray) -> np.ndarray:
    """What to take from a count of 0, 1, 2, and 3 or more; fixed values where the text is too small to tell."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not n.all():
        return _FALLBACK_DISCOUNTS
    k = np.arange(1, 4)
    estimated = k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
    return np.append(0, estimated) if (estimated >= _LEAST_DISCOUNT).all() else _FALLBACK_DISCOUNTS


def _count(stream: np.ndarray, size: int, order: int) -> list[_Counted]:
    symbols = np.arange(size)
    levels = [_Counted(symbols, np.bincount(stream, minlength=size), symbols, symbols == START)]
    places = stream  # of the n-gram that ends at each position, or -1
    for _ in range(1, order):
        positions = np.flatnonzero((places[:-1] >= 0) & (stream[1:] != START)) + 1
        keys, found, counts = np.unique(
            places[positions - 1] * size + stream[positions], return_inverse=True, return_counts=True
        )
        suffixes = np.zeros(len(keys), np.int64)
        suffixes[found] = places[positions]
        levels.append(_Counted(keys, counts, suffixes, levels[-1].opens[keys // size]))
        places = np.full(len(stream), -1)
        places[positions] = found
    return levels


def _adjusted_counts(level: _Counted, above: _Counted | None) -> np.ndarray:
    """Below the top order an n-gram counts the different symbols before it, unless nothing can come before it."""
    if above is None:
        return level.counts.copy()
    return np.where(level.opens, level.counts, np.bincount(above.suffixes, minlength=len(level.keys)))
