"""Each failure of docs/packages.md again, against a known answer and with the package alone.

A test that turns red here means that the package has changed.
"""

import emcee
import jax
import numpy as np
import ot
import pykalman
import pymc as pm
import pytest
from filterpy import kalman, monte_carlo
from numpyro.distributions import ZeroSumNormal
from numpyro.infer import AIES, ESS, MCMC
from pytest import approx
from scipy import stats
from statsmodels.tsa.statespace.kalman_filter import KalmanFilter


@pytest.mark.parametrize("move, share", [(emcee.moves.DEMove(), 1),
                                         (emcee.moves.DESnookerMove(), 0.52)])
def test_emcee_on_a_narrow_gaussian(move, share):
    np.random.seed(1)
    sampler = emcee.EnsembleSampler(32, 2, lambda x: -x @ x / 2 / 0.09, moves=move)
    sampler.run_mcmc(0.3 * np.random.randn(32, 2), 3000)
    assert sampler.get_chain(discard=500).var() / 0.09 == approx(share, abs=0.05)


def test_emcee_moves_all_walkers_by_one_step():
    proposed, _ = emcee.moves.GaussianMove(np.eye(2)).get_proposal(np.zeros((4, 2)), np.random)
    assert np.all(proposed == proposed[0])


@pytest.mark.parametrize("correlated, share", [(False, 1), (True, 0.70)])
def test_pymc_metropolis(correlated, share):
    cov = np.array([[1, 0.9], [0.9, 1]])
    with pm.Model():
        pm.MvNormal("x", np.zeros(2), cov)
        step = pm.Metropolis(S=cov if correlated else np.ones(2))
        fit = pm.sample(50_000, tune=0, step=step, chains=1, random_seed=1, progressbar=False)
    assert np.diff(fit.posterior.x).var() / 0.2 == approx(share, abs=0.05)


@pytest.mark.parametrize("Kernel, options, chains, share", [
    (AIES, {}, 8, 0.87), (ESS, {}, 8, 0.88), (AIES, {}, 32, 0.98), (ESS, {}, 32, 0.98),
    (AIES, {"moves": {AIES.StretchMove(): 1}}, 4, 0.92)])
def test_numpyro_ensembles_on_a_standard_gaussian(Kernel, options, chains, share):
    mcmc = MCMC(Kernel(potential_fn=lambda x: x @ x / 2, **options), num_warmup=1000,
                num_samples=2_000_000 // chains, num_chains=chains, chain_method="vectorized",
                progress_bar=False)
    starts = np.random.default_rng(1).normal(size=(chains, 2))
    mcmc.run(jax.random.PRNGKey(1), init_params=starts)
    assert float(mcmc.get_samples().var()) == approx(share, abs=0.015)


def test_filterpy_residual_resampling_loses_particles():
    weights = np.array([0.1, 0.2, 0.3, 0.4])
    parents = np.concatenate([monte_carlo.residual_resample(weights) for _ in range(1000)])
    assert set(parents) == {2, 3}


def test_filterpy_square_root_filter_does_not_give_back_its_covariance():
    kf = kalman.SquareRootKalmanFilter(2, 1)
    kf.P = np.array([[1, 0.6], [0.6, 1]])
    assert kf.P == approx(np.array([[1.36, 0.48], [0.48, 0.64]]))


def test_filterpy_unscented_filter_leaves_the_process_noise_out_of_its_gain():
    """With P = Q = R = 1 and y = 1.5, the mean is 1 and the variance 2/3."""
    kf = kalman.UnscentedKalmanFilter(1, 1, 1, lambda x: x, lambda x, dt: x,
                                      kalman.JulierSigmaPoints(1, 2))
    kf.predict()
    kf.update(1.5)
    assert (kf.x[0], kf.P[0, 0]) == approx((0.75, 1.5))


def test_pykalman_keeps_the_first_noise():
    """A constant N(0, 1) is seen with the variances 1 and 100, so its own ends at 1/2.01."""
    kf = pykalman.KalmanFilter(transition_covariance=0, observation_covariance=[[[1]], [[100]]])
    assert kf.filter([0, 0])[1][-1, 0, 0] == approx(1 / 3)


def local_level(unit, **settings):
    """The last variance, in those units, with P = Q = R = 1. It should be (√5 − 1)/2 = 0.618."""
    one, variance = np.eye(1), unit**2 * np.eye(1)
    model = KalmanFilter(1, 1, design=one, transition=one, selection=one, state_cov=variance,
                         obs_cov=variance, **settings)
    model.bind(np.zeros(30))
    model.initialize_known(np.zeros(1), variance)
    return model.filter().filtered_state_cov[0, 0, -1] / unit**2


def test_statsmodels_depends_on_the_units():
    assert local_level(1) == approx(0.618, abs=1e-3)
    assert local_level(1e-5) == approx(0.6)
    assert local_level(1e-5, tolerance=0) == approx(0.618, abs=1e-3)
    assert local_level(1e-7, tolerance=0) == approx(30)  # as if there were no data


def test_pot_stops_early_on_tiny_costs():
    costs = ot.dist(*np.random.default_rng(1).normal(size=(2, 100, 2)))
    assert ot.emd2([], [], 1e-6 * costs) / 1e-6 == approx(ot.emd2([], [], costs))
    assert ot.emd2([], [], 1e-14 * costs) / 1e-14 > 2 * ot.emd2([], [], costs)


def test_jax_arctan_of_a_long_array():
    x = np.linspace(-0.5, 0.5, 64)
    assert np.abs(jax.numpy.arctan(x[:16]) - np.arctan(x[:16])).max() < 1e-6
    assert np.abs(jax.numpy.arctan(x) - np.arctan(x)).max() > 0.01


def test_pymc_stick_breaking_with_a_negative_weight():
    weights = pm.StickBreakingWeights.dist(1.5, 2)
    assert pm.logp(weights, np.array([0.5, -0.1, 0.6])).eval() == approx(1.25, abs=0.01)


def test_pymc_lkj_constant():
    """The density of LKJ(2) for one correlation is ¾(1 − r²)."""
    assert np.exp(pm.logp(pm.LKJCorr.dist(2, 2), np.zeros(1)).eval()) == approx(4 / 3)


def test_scipy_wraps_its_draws_but_not_its_densities():
    scaled = stats.vonmises_line(4, scale=4)
    assert scaled.std() == approx(2.18, abs=0.01)
    assert scaled.rvs(10**5, random_state=1).std() == approx(1.67, abs=0.02)
    shifted = stats.wrapcauchy(0.3, loc=-2.8)
    assert np.mean(shifted.pdf(shifted.rvs(10**5, random_state=1)) == 0) == approx(0.47, abs=0.01)
    assert stats.vonmises(4).pdf(2 * np.pi) == approx(stats.vonmises(4).pdf(0))


def test_numpyro_zero_sum_normal_is_by_area():
    """The first of two has the variance ½."""
    density = np.exp(ZeroSumNormal(1.0, (2,)).log_prob(np.zeros(2)))
    assert density == approx(stats.norm(0, 0.5**0.5).pdf(0) / 2**0.5)
