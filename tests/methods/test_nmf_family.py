from itertools import combinations

import numpy as np
import pytest
from invented_talk import request_for, sentences

from earmark.methods import nmf
from earmark.metrics import rouge

LINES = sentences(30)


def scores(name, lines=LINES, **settings):
    return nmf.METHODS[name].run(request_for(name, lines, **settings)).scores


def test_the_graphs_weights_are_rouge_2():
    lines = [*LINES[:12], "solar power solar power solar power", "solar power and solar power"]
    graph = nmf._graph(request_for("gnmf-rouge2", lines, neighbours=100), "rouge2").toarray()
    for i, j in combinations(range(len(lines)), 2):
        assert graph[i, j] == graph[j, i] == pytest.approx(rouge(lines[i], [lines[j]])["rouge-2"].f)


def test_no_two_members_are_the_same_method():
    for first, second in combinations([scores(name, rank=4) for name in nmf.METHODS], 2):
        assert not np.allclose(first, second)


@pytest.mark.parametrize(("name", "plainer"), [("sgnmf", "nmf"), ("sognmf", "onmf")])
def test_without_its_penalties_a_member_is_the_plainer_one(name, plainer):
    np.testing.assert_allclose(scores(name, rank=4, sparsity=0, smoothness=0), scores(plainer, rank=4))


def test_the_printed_cosine_cannot_tell_a_fragment_from_a_sentence():
    lines = ["battery voltage charger cable", "battery voltage charger", "battery charger", "battery"]
    np.testing.assert_allclose(scores("nmf", lines, rank=1, relevance="cosine"), 1)
    assert (np.diff(scores("nmf", lines, rank=1, relevance="product")) < 0).all()
