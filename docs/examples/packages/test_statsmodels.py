"""statsmodels' Kalman filter and smoother."""

import numpy as np
import pytest
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

import bayescheck


def filter_with(**settings):
    def run(problem, rng):
        # statsmodels starts with an update, so it gets the first forecast, and F one step early.
        steps, first, n = problem.steps, problem.steps[0], len(problem.mean)
        model = KalmanSmoother(len(first.H), n, **settings)
        model.bind(np.array([np.full(len(step.H), np.nan) if step.y is None else step.y
                             for step in steps]))
        model.initialize_known(first.F @ problem.mean, first.F @ problem.cov @ first.F.T + first.Q)
        model["selection"] = np.eye(n)
        ahead = steps[1:] + steps[-1:]
        for name, key, source in [("transition", "F", ahead), ("state_cov", "Q", ahead),
                                  ("design", "H", steps), ("obs_cov", "R", steps)]:
            each = np.stack([step[key] for step in source], axis=-1)
            model[name] = each[..., 0] if np.all(each == each[..., :1]) else each
        result = model.smooth()
        return {"means": result.filtered_state.T, "covs": result.filtered_state_cov.T,
                "smoothed_means": result.smoothed_state.T,
                "smoothed_covs": result.smoothed_state_cov.T, "loglik": result.llf}
    return run


@pytest.mark.parametrize("settings", [{}, {"filter_univariate": True}], ids=str)
def test_in_ordinary_units(settings):
    bayescheck.check_filter(filter_with(**settings), with_="partial-gaps", skip="units")


def test_the_steady_state_comes_too_soon_in_small_units():
    with pytest.raises(AssertionError, match="^fail: .* units of 1e-6.* has not changed"):
        bayescheck.check_filter(filter_with())


def test_tiny_data_are_ignored():
    with pytest.raises(AssertionError, match="^fail: .* units of 1e-12"):
        bayescheck.check_filter(filter_with(tolerance=0))
