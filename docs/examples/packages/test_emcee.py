"""emcee's moves. The starts of a request are the walkers of one ensemble."""

import emcee
import numpy as np
import pytest
from emcee import moves

import bayescheck


def kernel_of(make_move):
    def kernel(problem, rng):
        sampler = emcee.EnsembleSampler(*problem.starts.shape, problem.log_density, vectorize=True,
                                        moves=make_move(problem))
        start = emcee.State(problem.starts,
                            random_state=np.random.RandomState(problem.seed).get_state())
        return sampler.run_mcmc(start, problem.steps, store=False).coords
    return kernel


def gaussian(problem):
    return moves.GaussianMove(problem.beta**2 * np.diag(problem.cov))


def gaussian_with_matrix(problem):
    return moves.GaussianMove(problem.beta**2 * problem.cov)


@pytest.mark.parametrize("make_move", [lambda _: moves.StretchMove(), lambda _: moves.DEMove(),
                                       gaussian], ids=["stretch", "de", "gaussian"])
def test_quick_moves(make_move):
    bayescheck.check_sampler(kernel_of(make_move), with_="bounds,modes")


@pytest.mark.parametrize("move", [moves.WalkMove(s=8), moves.KDEMove()], ids=["walk", "kde"])
def test_slow_moves(move):
    bayescheck.check_sampler(kernel_of(lambda _: move), skip="large", seconds=30)


def test_snooker_fails():
    with pytest.raises(AssertionError, match="^fail: .* variance"):
        bayescheck.check_sampler(kernel_of(lambda _: moves.DESnookerMove()))


def test_a_matrix_gives_all_walkers_one_step():
    with pytest.raises(AssertionError, match="^inconclusive: .* depend on each other"):
        bayescheck.check_sampler(kernel_of(gaussian_with_matrix))
