"""FilterPy's filters, smoother and resamplers."""

import numpy as np
import pytest
from filterpy import kalman, monte_carlo

import bayescheck


def linear(problem, rng):
    kf = kalman.KalmanFilter(len(problem.mean), 1)
    kf.x, kf.P = problem.mean, problem.cov
    means, covs, loglik = [], [], 0
    for step in problem.steps:
        kf.dim_z = len(step.H)
        kf.predict(step.get("u"), step.get("B"), step.F, step.Q)
        kf.update(step.y, step.R, step.H)
        loglik += 0 if step.y is None else kf.log_likelihood
        means.append(kf.x)
        covs.append(kf.P)
    smoothed = kf.rts_smoother(np.array(means), np.array(covs), [step.F for step in problem.steps],
                               [step.Q for step in problem.steps])
    return {"means": means, "covs": covs, "loglik": loglik,
            "smoothed_means": smoothed[0], "smoothed_covs": smoothed[1]}


def square_root(problem, rng, covariance=lambda kf: kf.P1_2 @ kf.P1_2.T):
    x, p, means, covs = problem.mean, problem.cov, [], []
    for step in problem.steps:
        kf = kalman.SquareRootKalmanFilter(len(x), len(step.H))
        kf.x, kf.P, kf.F, kf.Q, kf.H, kf.R = x, p, step.F, step.Q, step.H, step.R
        kf.predict()
        kf.update(step.y)
        x, p = kf.x, covariance(kf)
        means.append(x)
        covs.append(p)
    return means, covs


def information(problem, rng):
    kf = kalman.InformationFilter(len(problem.mean), 1, compute_log_likelihood=False)
    kf.x, kf.P_inv = problem.mean, np.linalg.inv(problem.cov)
    means, covs = [], []
    for step in problem.steps:
        kf.dim_z, kf.F, kf.Q, kf.H = len(step.H), step.F, step.Q, step.H
        kf.predict()
        kf.update(step.y, np.linalg.inv(step.R))
        means.append(kf.x)
        covs.append(kf.P)
    return means, covs


def unscented(problem, rng, redraw=True):
    n = len(problem.mean)
    kf = kalman.UnscentedKalmanFilter(n, 1, 1, None, None, kalman.JulierSigmaPoints(n, 1))
    kf.x, kf.P = problem.mean, problem.cov
    means, covs = [], []
    for step in problem.steps:
        kf.Q = step.Q
        kf.predict(fx=lambda x, dt: step.F @ x)
        if redraw:
            kf.sigmas_f = kf.points_fn.sigma_points(kf.x, kf.P)
        kf.update(step.y, step.R, hx=lambda x: step.H @ x)
        means.append(kf.x)
        covs.append(kf.P)
    return means, covs


def extended(problem, rng):
    def link(x):
        return (np.tanh(x), np.cosh(x)**-2) if problem.link == "tanh" else (x, 1)

    kf = kalman.ExtendedKalmanFilter(len(problem.mean), 1)
    kf.x, kf.P = problem.mean, problem.cov
    means, covs = [], []
    for step in problem.steps:
        value, slopes = link(kf.x)
        kf.F, kf.Q = step.F * slopes, step.Q
        kf.predict()
        kf.x = step.F @ value
        kf.update(step.y, lambda x: step.H * link(x)[1], lambda x: step.H @ link(x)[0], step.R)
        means.append(kf.x)
        covs.append(kf.P)
    return means, covs


def ensemble(problem, rng):
    np.random.seed(problem.seed)
    count, n = problem.members.shape
    kf = kalman.EnsembleKalmanFilter(problem.members.mean(axis=0), np.eye(n), len(problem.y), 1,
                                     count, problem.H.dot, None)
    kf.sigmas = problem.members
    kf.update(problem.y, problem.R)
    return kf.sigmas


def resampler(name):
    def resample(problem, rng):
        np.random.seed(rng.integers(2**32))
        return getattr(monte_carlo, name + "_resample")(problem.weights)
    return resample


@pytest.mark.parametrize("run", [linear, information, square_root, unscented])
def test_filter(run):
    bayescheck.check_filter(run)


def test_extended():
    bayescheck.check_extended(extended)


def test_ensemble():
    bayescheck.check_ensemble(ensemble, kind="stochastic")


@pytest.mark.parametrize("name", ["multinomial", "stratified", "systematic"])
def test_resampler(name):
    bayescheck.check_resampler(resampler(name))


def test_residual_resampling_fails():
    with pytest.raises(AssertionError, match="^fail: .* rising weights.* copies of particle 3"):
        bayescheck.check_resampler(resampler("residual"))


def test_the_square_root_filters_own_covariance_fails():
    with pytest.raises(AssertionError, match="^fail: .* two states"):
        bayescheck.check_filter(lambda problem, rng: square_root(problem, rng, lambda kf: kf.P))


def test_the_unscented_filter_fails_with_its_old_points():
    with pytest.raises(AssertionError, match="^fail: .* one step"):
        bayescheck.check_filter(lambda problem, rng: unscented(problem, rng, redraw=False))


def test_the_smoother_takes_no_control():
    with pytest.raises(AssertionError, match="the smoother leaves out the control"):
        bayescheck.check_filter(linear, with_="control")
