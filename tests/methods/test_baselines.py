"""Each sparse method against its paper's formula, written out densely."""

import numpy as np
import pytest
from invented_talk import request_for, sentences
from scipy import optimize, sparse

from earmark import methods
from earmark.budget import Budget
from earmark.methods import dsdr, graph, similarity, vector

LINES = [*sentences(24), "Yeah.", "purple giraffe"]
FIVE = Budget.of(sentences=5)


def run(name, budget=FIVE, **settings):
    request = request_for(name, LINES, budget, **settings)
    return methods.get(name).run(request), request.index


def cosines(index):
    return (index.unit @ index.unit.T).toarray()


def stationary(weights, damping):
    size, degrees = len(weights), weights.sum(axis=1, keepdims=True)
    walk = np.where(degrees > 1e-12, weights / np.maximum(degrees, 1e-12), 1 / size)
    return np.linalg.solve(np.eye(size) - damping * walk.T, np.full(size, (1 - damping) / size))


def five_greedily(value):
    picks = []
    for _ in range(5):
        picks.append(max((i for i in range(len(LINES)) if i not in picks), key=lambda i: value(i, picks)))
    return picks


@pytest.mark.parametrize("threshold", [0, 0.1, 0.3])
def test_lexrank_is_the_stationary_distribution(threshold):
    choice, index = run("lexrank", threshold=threshold, damping=0.85)
    weights = 1.0 * (cosines(index) > threshold) if threshold else cosines(index)
    np.testing.assert_allclose(choice.scores, stationary(weights, 0.85), atol=1e-8)


def test_blocks_give_the_same_links_and_too_many_fall_back_to_weights(monkeypatch):
    whole, index = run("lexrank", threshold=0.1)
    monkeypatch.setattr(similarity, "_BLOCK", 100)
    np.testing.assert_allclose(run("lexrank", threshold=0.1)[0].scores, whole.scores)
    monkeypatch.setattr(similarity, "MAX_LINKS", 50)
    choice, _ = run("lexrank", threshold=0.1, damping=0.85)
    assert "continuous" in choice.notes[0]
    np.testing.assert_allclose(choice.scores, graph.centrality(index.unit))


def test_mrw_has_no_self_links_and_penalises_neighbours():
    choice, index = run("mrw", damping=0.85, penalty=1)
    weights = cosines(index) * (1 - np.eye(len(LINES)))
    p, walk = stationary(weights, 0.85), weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
    np.testing.assert_allclose(choice.scores, p, atol=1e-8)
    assert choice.picks == five_greedily(lambda j, picks: p[j] - walk[j, picks] @ p[picks])


def test_vsm_as_liu_and_as_gong_use_it():
    choice, index = run("vsm", relevance="cosine", removal=False)
    rows = index.tfidf.toarray()
    total = rows.sum(axis=0)
    norms = np.maximum(np.linalg.norm(rows, axis=1), 1e-12) * np.linalg.norm(total)
    np.testing.assert_allclose(choice.scores, rows @ total / norms)
    expected = five_greedily(lambda i, picks: rows[i] @ (total * ~rows[picks].any(axis=0)))
    assert run("vsm", relevance="inner", removal=True)[0].picks == expected


def test_mmr():
    choice, index = run("mmr", **{"lambda": 0.4})
    relevance, w = index.unit @ index.document, cosines(index)
    assert choice.picks == five_greedily(lambda i, picks: 0.4 * relevance[i] - 0.6 * w[i, picks].max(initial=0))


def test_lsa_takes_a_sentence_from_each_singular_vector():
    choice, index = run("lsa", dimensions=100)
    right = np.linalg.svd(index.tfidf.toarray().T)[2]
    assert choice.picks == five_greedily(lambda i, picks: abs(right[len(picks), i]))


@pytest.mark.parametrize("shape", [(40, 15), (15, 40)])
@pytest.mark.parametrize("dense_up_to", [1000, 5])
def test_singular_vectors_by_either_route(shape, dense_up_to, monkeypatch):
    monkeypatch.setattr(vector, "_DENSE_UP_TO", dense_up_to)
    rows = np.random.default_rng(0).random(shape)
    left, values, _ = np.linalg.svd(rows)
    np.testing.assert_allclose(abs(vector._topics(sparse.csr_array(rows), 4)), abs(left[:, :4] * values[:4]).T)


def test_ulm_is_the_likelihood_of_the_document():
    choice, index = run("ulm", mu=0.3, weighting="document")
    counts = index.counts.toarray()
    background = (counts > 0).sum(axis=0) / (counts > 0).sum()
    models = 0.3 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) + 0.7 * background
    np.testing.assert_allclose(
        choice.scores, (np.log(models) - np.log(0.7 * background)) @ counts.sum(axis=0), atol=1e-9
    )


@pytest.mark.parametrize("ridge", [0.1, 10])
def test_dsdr_lin_picks_what_ridge_regression_would(ridge):
    choice, index = run("dsdr-lin", **{"lambda": ridge})
    rows = index.tfidf.toarray()
    rows /= np.sqrt((rows**2).sum() / rows.any(axis=1).sum())

    def loss(chosen):
        basis = rows[chosen]
        weights = rows @ basis.T @ np.linalg.inv(basis @ basis.T + ridge * np.eye(len(chosen)))
        return ((rows - weights @ basis) ** 2).sum() + ridge * (weights**2).sum()

    assert choice.picks == five_greedily(lambda i, picks: -loss([*picks, i]))


def test_dsdr_non_reaches_the_optimum_of_its_objective():
    chance = np.random.default_rng(0)
    rows = (chance.random((7, 9)) + 0.2) * (np.eye(7, 9) + (chance.random((7, 9)) < 0.25))

    def loss(flat):  # with the best β put in, the penalty is 2√γ times each column's length
        weights = flat.reshape(7, 7)
        return ((rows - weights @ rows) ** 2).sum() + 2 * np.sqrt(0.1) * np.linalg.norm(weights, axis=0).sum()

    best = optimize.minimize(loss, np.full(49, 0.1), bounds=[(0, None)] * 49, tol=1e-13).x.reshape(7, 7)
    beta = dsdr.usefulness(sparse.csr_array(rows), 0.1, 5000)
    np.testing.assert_allclose(beta, np.linalg.norm(best, axis=0) / np.sqrt(0.1), atol=5e-3)


@pytest.mark.parametrize(("name", "limit"), [("dsdr-lin", "_MAX_FACTOR_CELLS"), ("dsdr-non", "_MAX_PRODUCTS")])
def test_dsdr_says_when_it_cuts_a_corner(name, limit, monkeypatch):
    assert run(name)[0].notes == ()
    monkeypatch.setattr(dsdr, limit, 60)
    choice, _ = run(name)
    assert len(choice.picks) == 5 and choice.notes
