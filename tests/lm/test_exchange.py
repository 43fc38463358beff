import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.lm import Sentences
from earmark.lm.exchange import Exchange, cluster
from earmark.lm.vocabulary import END, MARKS, UNKNOWN

texts = st.lists(st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=8), min_size=1, max_size=20).map(
    Sentences.of
)


def likelihood(stream, labels):
    """Of the class bigram model, from its definition."""
    pairs = [(v, w) for v, w in pairwise(stream.tolist()) if v != END]
    words, sizes = Counter(w for _, w in pairs), Counter(labels[w] for _, w in pairs)
    both, histories = Counter((labels[v], labels[w]) for v, w in pairs), Counter(labels[v] for v, _ in pairs)
    return sum(
        math.log(words[w] / sizes[labels[w]] * both[labels[v], labels[w]] / histories[labels[v]]) for v, w in pairs
    )


@given(texts, st.integers(1, 5))
def test_each_move_is_the_best_and_gains_what_it_says(text, count):
    stream, size = text.stream(), len(MARKS) + len(text.words)
    exchange = Exchange(stream, size, count)
    classes = range(len(MARKS), exchange.labels.max() + 1)
    for word in [*range(len(MARKS), size)] * 2:
        labels = dict(enumerate(exchange.labels.tolist()))
        before, best = likelihood(stream, labels), max(likelihood(stream, labels | {word: c}) for c in classes)
        gain = exchange.move(word)
        assert gain >= 0
        assert likelihood(stream, exchange.labels) == pytest.approx(before + gain, abs=1e-6)
        assert before + gain == pytest.approx(best, abs=1e-5)


def test_the_classes_that_made_a_text_are_found():
    random = np.random.default_rng(0)
    kinds = ["the a our this".split(), "red cheap small new".split(), "case chip wheel screen".split()]
    classes = cluster(Sentences.of([str(random.choice(kind)) for kind in kinds] for _ in range(200)), 3)
    found = [set(classes.translate(kind)[len(MARKS) :].tolist()) for kind in kinds]
    assert sorted(map(sorted, found)) == [[3], [4], [5]]


def test_rare_and_unwanted_words_stay_unknown():
    text = Sentences.of([["a", "b", "c"], ["a", "b", "once", "c"]])
    labels = cluster(text, 1000, words=["a", "b", "once"]).translate(["a", "b", "c", "once"])[len(MARKS) :]
    assert labels.tolist() == [3, 4, UNKNOWN, UNKNOWN]
