"""Budgeted maximisation of a graph cut with a penalty on redundancy."""

import numpy as np

from earmark.methods.base import INDEXING, Choice, Method, Parameter, Request
from earmark.methods.objectives import FILL, Distinct, greedy
from earmark.methods.similarity import Similarity


def submodular(request: Request) -> Choice:
    """Lin & Bilmes 2010: f(S) = Σ_{i∉S, j∈S} w_ij − λ·Σ_{i≠j∈S} w_ij, greedily by gain / cost^r.

    The greedy set competes with the best single sentence. f is not monotone, so theirs can stop short of the budget;
    with `fill` the rest is spent on what lowers f least.
    """
    similarity, allowance = Similarity(request.index.unit), request.allowance
    penalty = 2 + 2 * request.settings["lambda"]
    scale = np.maximum(allowance.costs, 0.01) ** request.settings["r"]
    gains = np.maximum(similarity.degrees, 0)
    alone, value = gains.copy(), 0.0

    def take(pick: int) -> np.ndarray:
        nonlocal value
        value += gains[pick]
        gains[:] -= penalty * similarity.to(pick)
        return np.where(gains >= 0, gains / scale, -np.inf)

    picks = allowance.greedy(alone / scale, take)
    if len(candidates := allowance.candidates) and alone[candidates].max() > value + 1e-9:
        picks = [int(candidates[alone[candidates].argmax()])]
    if request.settings["fill"]:
        picks = greedy(Distinct(alone, similarity, penalty), allowance, picks)
    return Choice(picks, alone / scale)


METHODS = {
    "submodular": Method(
        submodular,
        "Greedy coverage of the similarity graph, with a penalty on redundancy.",
        "Lin & Bilmes 2010",
        {
            "lambda": Parameter(0.0, "The penalty on similar picks.", high=1e6, grid=(0.0, 1.0, 2.0, 4.0, 8.0)),
            "r": Parameter(
                0.0, "The power of the cost that divides each gain.", high=4, grid=(0.0, 0.1, 0.3, 0.6, 1.0)
            ),
            "fill": FILL,
            **INDEXING,
        },
    )
}
