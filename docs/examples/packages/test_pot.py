"""POT's exact distances."""

import ot
import pytest

import bayescheck


def emd(problem, rng, rescale=True):
    a, b, p = problem.a, problem.b, problem.p
    costs = ot.dist(a.points, b.points, "euclidean")**p
    unit = costs.max() or 1 if rescale else 1
    return (unit * ot.emd2(a.weights, b.weights, costs / unit, numItermax=10**8))**(1 / p)


def by_quantiles(problem, rng):
    a, b, p = problem.a, problem.b, problem.p
    return ot.wasserstein_1d(a.points[:, 0], b.points[:, 0], a.weights, b.weights, p)**(1 / p)


def by_sorting(problem, rng):
    a, b, p = problem.a, problem.b, problem.p
    return ot.emd2_1d(a.points[:, 0], b.points[:, 0], a.weights, b.weights, "minkowski", p)**(1 / p)


def test_emd():
    bayescheck.check_distance(emd)


@pytest.mark.parametrize("distance", [by_quantiles, by_sorting])
def test_on_a_line(distance):
    bayescheck.check_distance(distance, skip="multivariate")


def test_emd_fails_on_tiny_costs():
    with pytest.raises(AssertionError, match="^fail: .* units of 1e-12"):
        bayescheck.check_distance(lambda problem, rng: emd(problem, rng, rescale=False))
