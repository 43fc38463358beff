"""Methods that compare each sentence's TF-IDF vector with the document's."""

from itertools import cycle

import numpy as np
from scipy import sparse

from earmark.methods.base import INDEXING, Choice, Method, Parameter, Request, by_score
from earmark.methods.similarity import Similarity

_DENSE_UP_TO = 1000  # sentences or terms, whichever are fewer; beyond it, Lanczos iteration is faster


def vsm(request: Request) -> Choice:
    """Gong & Liu 2001: the inner product with the document, in one pass unless `removal` strikes out each pick's terms.

    Liu et al. do not define their VSM; it is probably `relevance=cosine`.
    """
    index = request.index
    rows = index.unit if request.settings["relevance"] == "cosine" else index.tfidf
    scores, remaining = rows @ index.document, index.document.copy()
    if not request.settings["removal"]:
        return by_score(request, scores)

    def take(pick: int) -> np.ndarray:
        remaining[rows.indices[rows.indptr[pick] : rows.indptr[pick + 1]]] = 0
        return rows @ remaining

    return Choice(request.allowance.greedy(scores, take), scores)


def mmr(request: Request) -> Choice:
    """Carbonell & Goldstein 1998: repeatedly the largest λ·cos(x, document) − (1−λ)·max cos(x, pick)."""
    similarity, weight = Similarity(request.index.unit), request.settings["lambda"]
    relevance = request.index.unit @ request.index.document
    redundancy = np.zeros(len(relevance))

    def take(pick: int) -> np.ndarray:
        np.maximum(redundancy, similarity.to(pick), out=redundancy)
        return weight * relevance - (1 - weight) * redundancy

    return Choice(request.allowance.greedy(relevance, take), relevance)


def lsa(request: Request) -> Choice:
    """Gong & Liu 2001: the k-th pick has the largest entry in the k-th singular vector.

    Entries are compared by magnitude, as a singular vector has no sign. When the vectors run out, they are gone
    through again. An utterance's score is its length in the space that they span.
    """
    topics = _topics(request.index.tfidf, request.settings["dimensions"])
    turns = cycle(np.abs(topics))
    picks = request.allowance.greedy(next(turns), lambda pick: next(turns))
    reused = len(picks) > len(topics) == request.settings["dimensions"]
    notes = (f"lsa made {len(picks)} picks from {len(topics)} singular vectors; --set dimensions=N gives it more",)
    return Choice(picks, np.linalg.norm(topics, axis=0), notes if reused else ())


def _topics(rows: sparse.csr_array, count: int) -> np.ndarray:
    """The leading singular vectors over sentences, each times its singular value; at least one, if only of zeros."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import LinearOperator, eigsh

    tall = rows if rows.shape[0] >= rows.shape[1] else rows.T
    size = tall.shape[1]
    if size <= _DENSE_UP_TO or not rows.nnz:
        values, vectors = eigh((tall.T @ tall).toarray(), driver="evd")
    else:
        gram = LinearOperator((size, size), lambda x: tall.T @ (tall @ x), dtype=float)
        values, vectors = eigsh(gram, count, v0=np.random.default_rng(0).random(size))
    order = np.argsort(-values, kind="stable")[:count]
    order = order[values[order] >= 1e-10 * values.max()]
    return (rows @ vectors[:, order] if tall is rows else vectors[:, order] * np.sqrt(values[order])).T


METHODS = {
    "vsm": Method(
        vsm,
        "The sentences whose terms are most like the document's.",
        "Gong & Liu 2001",
        {
            "relevance": Parameter(
                "inner", "The cosine, or the inner product.", choices=("cosine", "inner"), grid=("cosine", "inner")
            ),
            "removal": Parameter(False, "Remove each pick's terms from the document.", grid=(False, True)),
            **INDEXING,
        },
    ),
    "lsa": Method(
        lsa,
        "A sentence for each latent topic, by singular value decomposition.",
        "Gong & Liu 2001",
        {
            "dimensions": Parameter(30, "The most singular vectors to use.", low=1, high=500, grid=(10, 30, 100)),
            **INDEXING,
        },
    ),
    "mmr": Method(
        mmr,
        "Relevance to the document, less likeness to earlier picks.",
        "Carbonell & Goldstein 1998",
        {
            "lambda": Parameter(0.8, "The weight of relevance.", high=1, grid=(0.3, 0.5, 0.6, 0.7, 0.8, 0.9)),
            **INDEXING,
        },
    ),
}
