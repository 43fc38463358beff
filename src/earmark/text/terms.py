"""Sparse sentence-by-term matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from earmark.text.words import has_unspaced


@dataclass(frozen=True)
class TermIndex:
    """Counts of content terms, a row for each utterance, and each term's inverse frequency."""

    terms: Sequence[str]
    counts: sparse.csr_array
    idf: np.ndarray

    @cached_property
    def tfidf(self) -> sparse.csr_array:
        weighted = self.counts.copy()
        weighted.data *= self.idf[weighted.indices]
        return weighted

    @cached_property
    def unit(self) -> sparse.csr_array:
        """`tfidf` with rows of length one (or zero), so that products are cosines."""
        return unit_rows(self.tfidf)

    @cached_property
    def document(self) -> np.ndarray:
        """The TF-IDF vector of the whole document, of length one (or zero)."""
        total = self.tfidf.sum(axis=0)
        return total / (np.linalg.norm(total) or 1)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    norms = np.sqrt((matrix * matrix).sum(axis=1))
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.where(norms > 0, norms, 1), np.diff(matrix.indptr))
    return scaled


def count_matrix(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], weights: np.ndarray | None = None
) -> sparse.csr_array:
    """The sum of `weights` (ones, by default) at each row and column."""
    return sparse.csr_array((np.ones(len(rows)) if weights is None else weights, (rows, columns)), shape=shape)


def subword_terms(word: str, kind: str) -> list[str]:
    """Parts of a word that survive its misrecognition: character n-grams, or toneless syllables and their pairs."""
    if not has_unspaced(word):
        padded = f"<{word}>"
        return [padded[i : i + 4] for i in range(max(len(padded) - 3, 1))]
    units = list(word)
    if kind == "syllables":
        from pypinyin import lazy_pinyin

        units = lazy_pinyin(word)
    return units + [f"{first} {second}" for first, second in pairwise(units)]
