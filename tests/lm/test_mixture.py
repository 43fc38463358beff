import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from earmark.lm.mixture import em_steps, em_weights, grid_weights, mix


def table_of(seed, components, tokens=300):
    return np.log(np.random.default_rng(seed).dirichlet(np.full(tokens, 0.7), components))


@given(st.integers(0, 1000), st.integers(1, 6))
def test_em_never_lowers_the_likelihood(seed, components):
    table = table_of(seed, components)
    weights, likelihoods = zip(*em_steps(table), strict=True)
    assert (np.diff(likelihoods) >= -1e-12).all()
    assert np.sum(weights, axis=1) == pytest.approx(1)
    assert likelihoods[-1] == pytest.approx(np.log(weights[-1] @ np.exp(table)).mean())


@pytest.mark.parametrize("seed", range(5))
def test_em_finds_what_a_general_optimiser_and_the_grid_find(seed):
    table = table_of(seed, 3) + np.array([[0], [-0.3], [0.2]])
    best = minimize(lambda x: -logsumexp(table, axis=0, b=softmax(x)[:, None]).mean(), np.zeros(3))
    found = em_weights(table)
    assert found == pytest.approx(softmax(best.x), abs=0.01)
    assert mix(table, found).mean() >= max(mix(table, point).mean() for point in grid_weights(3)) - 1e-5


def test_the_grid_has_the_papers_66_points():
    tenths = {(a, b, 10 - a - b) for a in range(11) for b in range(11 - a)}
    assert len(grid_weights(3)) == len(tenths) == 66
    assert set(map(tuple, np.rint(10 * grid_weights(3)).tolist())) == tenths
    assert grid_weights(1).tolist() == [[1]]


def test_tiny_probabilities_do_not_underflow_and_no_tokens_give_equal_weights():
    table = np.array([[-2000.0], [0.0]])
    assert mix(table, np.array([1.0, 0.0])).tolist() == [-2000]
    assert em_weights(np.zeros((4, 0))).tolist() == [0.25] * 4
