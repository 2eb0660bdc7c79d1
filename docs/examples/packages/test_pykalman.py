"""pykalman's filters and smoothers."""

import numpy as np
import pykalman
import pytest
from pykalman import sqrt

import bayescheck


def filter_of(Filter):
    def run(problem, rng):
        # pykalman starts with an update, so it gets the first forecast, and F from the second step.
        first, later = problem.steps[0], problem.steps[1:] or problem.steps

        def each(key, steps):
            stack = np.array([step[key] for step in steps])
            return stack[0] if np.all(stack == stack[0]) else stack

        kf = Filter(each("F", later), each("H", problem.steps), each("Q", later),
                    each("R", problem.steps), initial_state_mean=first.F @ problem.mean,
                    initial_state_covariance=first.F @ problem.cov @ first.F.T + first.Q)
        y = np.ma.masked_invalid([np.full(len(step.H), np.nan) if step.y is None else step.y
                                  for step in problem.steps])
        keys = "means", "covs", "smoothed_means", "smoothed_covs"
        return dict(zip(keys, (*kf.filter(y), *kf.smooth(y))))
    return run


@pytest.mark.parametrize("Filter", [pykalman.KalmanFilter, sqrt.CholeskyKalmanFilter,
                                    sqrt.BiermanKalmanFilter])
def test_with_fixed_matrices(Filter):
    bayescheck.check_filter(filter_of(Filter), skip="time-varying")


def test_changing_noise_fails():
    with pytest.raises(AssertionError, match="^fail: .* change from step to step"):
        bayescheck.check_filter(filter_of(pykalman.KalmanFilter))
