"""One sparse, seeded solver for the NMF family of Liu et al., eqs. (1) to (12)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

_FLOOR = 1e-10


class Factors(NamedTuple):
    """X ≈ basis @ representation.T, eq. (1). The columns of `basis` have length one."""

    basis: np.ndarray
    representation: np.ndarray


def factorize(
    data: sparse.csr_array,
    rank: int,
    *,
    sparsity: float = 0,
    orthogonal: bool = False,
    graph: sparse.csr_array | None = None,
    iterations: int = 100,
    seed: int = 0,
) -> Factors:
    """Factorize `data` (X, terms by samples) by multiplicative updates from a random start.

    `sparsity` is β of eq. (6), `orthogonal` the constraint of eq. (8), and `graph` is λW of eq. (10). As in Cai
    et al. 2011, the basis is scaled to unit columns at the start and the end, and H is updated first.
    """
    random = np.random.default_rng(seed)
    basis, representation = _unit_basis(random.random((data.shape[0], rank)), random.random((data.shape[1], rank)))
    transposed = data.T.tocsr()
    representation *= data.sum() / max(basis.sum(axis=0) @ representation.sum(axis=0), _FLOOR)
    for _ in range(iterations):
        representation = update_representation(transposed, basis, representation, sparsity, graph)
        basis = update_basis(data, basis, representation, orthogonal)
    return _unit_basis(basis, representation)


def update_representation(
    transposed: sparse.csr_array,
    basis: np.ndarray,
    representation: np.ndarray,
    sparsity: float = 0,
    graph: sparse.csr_array | None = None,
) -> np.ndarray:
    """Eqs. (4), (7) and (12) in one: H ⊙ (XᵀB + λWH) / (HBᵀB + λDH + β). The paper does not print the combination."""
    numerator = transposed @ basis
    denominator = representation @ (basis.T @ basis) + sparsity
    if graph is not None:
        numerator += graph @ representation
        denominator += (graph @ np.ones(len(representation)))[:, None] * representation  # `sum` is much slower
    return _flushed(representation * numerator / np.maximum(denominator, _FLOOR))


def update_basis(
    data: sparse.csr_array, basis: np.ndarray, representation: np.ndarray, orthogonal: bool = False
) -> np.ndarray:
    """Eqs. (3) and (11), or eq. (9) under the square root of Ding et al. 2006.

    Without that root, as eq. (9) is printed, scaling B by a scales the next B by 1/a, and it never settles.
    """
    product = data @ representation
    if orthogonal:
        return _flushed(basis * np.sqrt(product / np.maximum(basis @ (basis.T @ product), _FLOOR)))
    return _flushed(basis * product / np.maximum(basis @ (representation.T @ representation), _FLOOR))


def _flushed(matrix: np.ndarray) -> np.ndarray:
    """Entries decay geometrically, and arithmetic on denormal numbers is many times slower."""
    matrix[matrix < 1e-100] = 0
    return matrix


def _unit_basis(basis: np.ndarray, representation: np.ndarray) -> Factors:
    norms = np.maximum(np.linalg.norm(basis, axis=0), _FLOOR)
    return Factors(basis / norms, representation * norms)
