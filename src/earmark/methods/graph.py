"""Random walks over the graph of sentence similarities, which is never held as a dense matrix."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from earmark.methods.base import INDEXING, Choice, Method, Parameter, Request, by_score
from earmark.methods.similarity import Similarity

_TOLERANCE = 1e-9  # of the total change; a bound for each entry would loosen as documents grow
_MAX_STEPS = 1000


def centrality(unit_rows: sparse.csr_array, damping: float = 0.85) -> np.ndarray:
    """Continuous LexRank of rows of length one or zero. W = UUᵀ, so a step is two sparse products."""
    columns = unit_rows.T
    return _stationary(lambda flow: unit_rows @ (columns @ flow), unit_rows.shape[0], damping)


def lexrank(request: Request) -> Choice:
    """Erkan & Radev 2004: PageRank over cosines, self-links kept.

    With a threshold of 0 the links keep their weights (continuous LexRank); above it they count as one each.
    """
    unit, threshold, damping = request.index.unit, request.settings["threshold"], request.settings["damping"]
    if threshold == 0:
        return by_score(request, centrality(unit, damping))
    links = Similarity(unit).links_above(threshold)
    if links is None:
        note = f"threshold={threshold:g} leaves too many links to hold, so this is continuous LexRank"
        return replace(by_score(request, centrality(unit, damping)), notes=(note,))
    return by_score(request, _stationary(lambda flow: links @ flow, unit.shape[0], damping))


def mrw(request: Request) -> Choice:
    """Wan & Yang 2008, without clusters: the walk has no self-links, and a pick i lowers score j by M_ji·p_i."""
    similarity = Similarity(request.index.unit)
    scores = _stationary(similarity.spread, len(request.analysis), request.settings["damping"])
    penalty = request.settings["penalty"] * _reciprocal(similarity.degrees)
    gains = scores.copy()

    def take(pick: int) -> np.ndarray:
        gains[:] -= penalty * similarity.to(pick) * scores[pick]
        return gains

    return Choice(request.allowance.greedy(gains, take), scores)


def _stationary(spread: Callable[[np.ndarray], np.ndarray], size: int, damping: float) -> np.ndarray:
    """The damped walk on the symmetric weights W, where `spread(x)` is Wx. From a node with no link it jumps."""
    per_degree = _reciprocal(spread(np.ones(size)))
    scores = np.full(size, 1 / size)
    for _ in range(_MAX_STEPS):
        moved = damping * spread(scores * per_degree)
        previous, scores = scores, moved + (1 - moved.sum()) / size
        if np.abs(scores - previous).sum() < _TOLERANCE:
            break
    return scores


def _reciprocal(degrees: np.ndarray) -> np.ndarray:
    return np.divide(1, degrees, out=np.zeros(len(degrees)), where=degrees > 1e-12)


def _damping(default: float) -> Parameter:
    return Parameter(default, "The chance that the walk follows a link.", high=0.99, grid=(0.5, 0.7, 0.85, 0.95))


METHODS = {
    "lexrank": Method(
        lexrank,
        "PageRank over the sentences' cosines.",
        "Erkan & Radev 2004",
        {
            "threshold": Parameter(
                0.1, "Link only cosines above this; 0 keeps the weights.", high=1, grid=(0.0, 0.05, 0.1, 0.2)
            ),
            "damping": _damping(0.85),
            **INDEXING,
        },
    ),
    "mrw": Method(
        mrw,
        "A Markov random walk, with an optional penalty for repeating a pick.",
        "Wan & Yang 2008",
        {
            "damping": _damping(0.5),
            "penalty": Parameter(0.0, "How far a pick lowers its neighbours.", grid=(0.0, 0.5, 1.0, 2.0, 4.0)),
            **INDEXING,
        },
    ),
}
