"""The NMF family of Liu et al., "Exploiting Graph Regularized NMF for Extractive Speech Summarization"."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from earmark.factorization.neighbours import neighbour_graph
from earmark.factorization.nmf import factorize
from earmark.methods.base import INDEXING, Choice, Method, Parameter, Request, by_score
from earmark.text.analysis import Analysis
from earmark.text.terms import TermIndex, count_matrix

SOURCE = "Liu et al. 2016"

PARAMETERS = {
    "rank": Parameter(2, "K, the number of latent topics.", low=1, high=500, grid=(2, 4, 8, 16, 32)),
    "iterations": Parameter(100, "Multiplicative updates.", low=1, high=100_000),
    "relevance": Parameter(
        "product",
        "Inner product with the document in the latent space, or the cosine as printed, which favours fragments.",
        choices=("product", "cosine"),
    ),
    **INDEXING,
}
SPARSE = {"sparsity": Parameter(0.03, "β, the L1 penalty on H, eq. (6).", high=1e6, grid=(0.01, 0.03, 0.1, 0.3))}
GRAPH = {
    "smoothness": Parameter(0.1, "λ, the graph penalty, eq. (10).", high=1e6, grid=(0.03, 0.1, 0.3, 1.0)),
    "neighbours": Parameter(5, "Neighbours of each sentence in the graph.", low=1, high=100, grid=(3, 5, 10)),
}


def relevance(request: Request, *, orthogonal: bool = False, graph: str | None = None) -> np.ndarray:
    """Each sentence's closeness to the document in the latent space, section III-A.

    The paper ranks by the cosine, which on spontaneous speech is highest for fragments of one common term. The
    default here is the inner product, so a sentence gains by saying more. The paper does not say how the document's
    column enters the graph; here it has no edges.
    """
    settings = request.settings
    edges = None
    if graph is not None:
        key = ("graph", graph, settings["neighbours"], *(settings[name] for name in INDEXING))
        edges = settings["smoothness"] * request.analysis.remember(key, lambda: _graph(request, graph))
        edges.resize((len(request.analysis) + 1,) * 2)
    latent = factorize(
        sentences_and_document(request.index),
        min(settings["rank"], len(request.analysis)),
        sparsity=settings.get("sparsity", 0),
        orthogonal=orthogonal,
        graph=edges,
        iterations=settings["iterations"],
        seed=request.seed,
    ).representation
    scores = latent[:-1] @ latent[-1]
    if settings["relevance"] == "cosine":
        norms = np.linalg.norm(latent, axis=1)
        scores /= np.maximum(norms[:-1] * norms[-1], 1e-200)
    return scores


def sentences_and_document(index: TermIndex) -> sparse.csr_array:
    """The term-by-sentence matrix with the document as its last column.

    Sentences are scaled to a mean square length of one, so that β and λ mean the same in every document. The
    document weighs as much as all its sentences together: unscaled, it would be all that the basis fits.
    """
    spoken = max(int(np.count_nonzero(np.diff(index.tfidf.indptr))), 1)
    scale = np.sqrt((index.tfidf.data**2).sum() / spoken) or 1
    document = sparse.csr_array(index.document[None, :] * np.sqrt(spoken))
    return sparse.vstack([index.tfidf / scale, document]).T.tocsr()


def _graph(request: Request, kind: str) -> sparse.csr_array:
    if kind == "tfidf":
        return neighbour_graph(request.index.unit, request.settings["neighbours"])
    bigrams = _numbered_bigrams(request.analysis)
    return neighbour_graph(bigrams, request.settings["neighbours"], sizes=bigrams.sum(axis=1))


def _numbered_bigrams(analysis: Analysis) -> sparse.csr_array:
    """A column for the first, second, ... use of each bigram, so that inner products are ROUGE-2's clipped counts."""
    ids: dict[tuple[tuple[str, str], int], int] = {}
    cells = [
        (row, ids.setdefault((bigram, use), len(ids)))
        for row in np.flatnonzero(analysis.counted).tolist()
        for bigram, uses in Counter(pairwise(analysis.tokens[row])).items()
        for use in range(uses)
    ]
    rows, columns = np.array(cells, dtype=np.int64).reshape(-1, 2).T
    return count_matrix(rows, columns, (len(analysis), max(len(ids), 1)))


def _run(request: Request, *, orthogonal: bool, graph: str | None) -> Choice:
    return by_score(request, relevance(request, orthogonal=orthogonal, graph=graph))


def _member(
    description: str, *, sparse: bool = False, orthogonal: bool = False, graph: str | None = None, **tuned: float
) -> Method:
    """`tuned` holds the defaults in which this member differs from the rest, as benchmarks/defaults.py finds them."""
    parameters = PARAMETERS | (SPARSE if sparse else {}) | (GRAPH if graph else {})
    parameters |= {name: replace(parameters[name], default=value) for name, value in tuned.items()}
    return Method(partial(_run, orthogonal=orthogonal, graph=graph), description, SOURCE, parameters)


METHODS = {
    "nmf": _member("Nonnegative matrix factorization, eqs. (1) to (5)."),
    "snmf": _member("Sparse NMF, eqs. (6) and (7).", sparse=True),
    "onmf": _member("NMF with an orthogonal basis, eqs. (8) and (9).", orthogonal=True, rank=16),
    "sonmf": _member("Sparse and orthogonal NMF, the paper's future work.", sparse=True, orthogonal=True, rank=16),
    "gnmf-tfidf": _member(
        "NMF smoothed over a graph of TF-IDF cosines, eqs. (10) to (12).", graph="tfidf", rank=16, neighbours=10
    ),
    "gnmf-rouge2": _member(
        "NMF smoothed over a graph of ROUGE-2 scores, eqs. (10) to (12).", graph="rouge2", smoothness=0.3
    ),
    "sgnmf": _member("gnmf-rouge2, sparse.", sparse=True, graph="rouge2", smoothness=1.0),
    "ognmf": _member("gnmf-rouge2, orthogonal.", orthogonal=True, graph="rouge2"),
    "sognmf": _member(
        "gnmf-rouge2, sparse and orthogonal: the paper's best.",
        sparse=True,
        orthogonal=True,
        graph="rouge2",
        smoothness=0.03,
    ),
}
