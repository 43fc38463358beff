"""The similarity matrices of sumy's LexRank and TextRank, as matrix products.

sumy fills them cell by cell, which takes most of an hour on all the corpora. The tables of quality use these in their
place, and the timings never do. To check that the rankings are sumy's own:

    python benchmarks/peers.py --check CORPUS
"""

from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity


def lexrank(self: Any, sentences: list, threshold: float, tf: list[dict], idf: dict) -> np.ndarray:
    vectors = DictVectorizer().fit_transform([{term: n * idf[term] for term, n in each.items()} for each in tf])
    links = cosine_similarity(vectors) > threshold
    return links / np.maximum(links.sum(axis=1, keepdims=True), 1)


def textrank(self: Any, document: Any) -> np.ndarray:
    counts = CountVectorizer(analyzer=self._to_words_set).fit_transform(document.sentences)
    sizes = np.log(np.maximum(counts.sum(axis=1).A1, 1))
    scale = sizes[:, None] + sizes
    weights = (counts @ counts.T).toarray() / np.where(scale > 0, scale, 1)
    weights /= weights.sum(axis=1, keepdims=True) + self._ZERO_DIVISION_PREVENTION
    return (1 - self.damping) / len(sizes) + self.damping * weights


QUICK = {"lexrank": lexrank, "textrank": textrank}
