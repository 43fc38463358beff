import numpy as np
import pytest
from scipy import stats

from earmark.experiments.significance import interval, paired_test


@pytest.mark.parametrize(("count", "tolerance"), [(6, 1e-12), (13, 1e-12), (40, 0.02)])
def test_paired_test_agrees_with_scipy(count, tolerance):
    first, second = np.random.default_rng(count).normal([[0.3], [0]], size=(2, count))
    expected = stats.permutation_test((first - second,), np.mean, permutation_type="samples", vectorized=True)
    assert paired_test(first, second) == pytest.approx((expected.statistic, expected.pvalue), abs=tolerance)


@pytest.mark.parametrize("count", [1, 5, 50])
def test_no_difference_is_not_significant(count):
    assert paired_test([0.3] * count, [0.3] * count) == (0, 1)


def test_interval_is_near_the_normal_one_on_a_large_sample():
    sample = np.random.default_rng(0).normal(size=400)
    margin = 1.96 * stats.sem(sample)
    assert interval(sample) == pytest.approx(sample.mean() + np.array([0, -margin, margin]), abs=0.005)
    assert interval([0.5]) == (0.5, 0.5, 0.5)
