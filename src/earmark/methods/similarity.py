"""Inner products of sentences, computed from the term matrix as they are needed: n² of them would not fit."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

MAX_LINKS = 15_000_000  # 240 MB, and about twice that while they are gathered
_BLOCK = 4_000_000  # products formed at a time, at most


class Similarity:
    """W = RRᵀ for the sparse `rows` R. When these have length one, W holds cosines."""

    def __init__(self, rows: sparse.csr_array) -> None:
        self.rows = rows
        self.columns = sparse.csr_array(rows.T)

    @cached_property
    def diagonal(self) -> np.ndarray:
        return (self.rows * self.rows).sum(axis=1)

    @cached_property
    def degrees(self) -> np.ndarray:
        """By row: its similarity to all the others."""
        return self.spread(np.ones(self.rows.shape[0]))

    def spread(self, weights: np.ndarray) -> np.ndarray:
        """W·weights, without W's diagonal."""
        return self.rows @ (self.columns @ weights) - self.diagonal * weights

    def to(self, row: int) -> np.ndarray:
        """One row of W."""
        span = slice(self.rows.indptr[row], self.rows.indptr[row + 1])
        dense = np.zeros(self.rows.shape[1])
        dense[self.rows.indices[span]] = self.rows.data[span]
        return self.rows @ dense

    def blocks(self) -> Iterator[sparse.csr_array]:
        """W, some rows at a time."""
        size = self.rows.shape[0]
        step = max(_BLOCK // size, 1)
        return (self.rows[start : start + step] @ self.columns for start in range(0, size, step))

    def links_above(self, threshold: float) -> sparse.csr_array | None:
        """Ones where W exceeds the threshold, or None if there are more than MAX_LINKS."""
        kept, links = [], 0
        for block in self.blocks():
            kept.append(block > threshold)
            if (links := links + kept[-1].nnz) > MAX_LINKS:
                return None
        return sparse.vstack(kept, format="csr").astype(float)
