"""Each sentence as a unigram language model that has to explain the whole document."""

import numpy as np

from earmark.methods.base import INDEXING, Choice, Method, Parameter, Request, by_score


def ulm(request: Request) -> Choice:
    """Liu et al. 2015, the plain model: Σ_w count(w, D)·log(μ·P(w|s) + (1−μ)·P(w|background)).

    The score leaves out the background's own likelihood, which all sentences share, so only a sentence's own terms
    are summed. The background is the frequency that `weighting` names, normalised over the document's terms.
    """
    index, mu = request.index, request.settings["mu"]
    background = np.exp(-index.idf) / np.exp(-index.idf).sum()
    gains = index.counts.copy()
    own = gains.data / np.repeat(gains.sum(axis=1), np.diff(gains.indptr))
    gains.data = np.log1p(mu * own / ((1 - mu) * background[gains.indices]))
    return by_score(request, gains @ index.counts.sum(axis=0))


METHODS = {
    "ulm": Method(
        ulm,
        "The sentences whose language model best predicts the document.",
        "Liu et al. 2015",
        {
            "mu": Parameter(
                0.9,
                "The weight of the sentence against the background.",
                low=0.001,
                high=0.999,
                grid=(0.1, 0.3, 0.5, 0.7, 0.9, 0.99),
            ),
            **INDEXING,
        },
    )
}
