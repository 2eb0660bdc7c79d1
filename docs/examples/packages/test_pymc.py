"""PyMC's step methods, with their tuning off, on a model that PyMC itself differentiates."""

import numpy as np
import pymc as pm
import pytest

import bayescheck


def compiled(make_step, problem):
    h, r = problem.H, problem.R
    with pm.Model():
        x = pm.MvNormal("x", problem.mean, problem.cov)
        signal = h @ (pm.math.tanh(x) if problem.link == "tanh" else x)
        pm.MvNormal("y", signal, r, observed=problem.y)
        step = make_step(np.linalg.inv(np.linalg.inv(problem.cov) + h.T @ np.linalg.solve(r, h)))
    step.tune = False
    return step


def kernel_of(make_step):
    """`make_step` gets a rough covariance of the posterior."""
    steps = {}

    def kernel(problem, rng):
        if problem.key not in steps:
            steps[problem.key] = compiled(make_step, problem)
        step = steps[problem.key]
        step.set_rng(rng)
        states = []
        for start in problem.starts:
            point = {"x": start}
            for _ in range(problem.steps):
                point, _ = step.step(point)
            states.append(point["x"])
        return states
    return kernel


STEPS = {"metropolis": lambda cov: pm.Metropolis(S=np.sqrt(np.diag(cov))),
         "slice": lambda cov: pm.Slice(w=np.sqrt(np.diag(cov))),
         "hmc": lambda cov: pm.HamiltonianMC(scaling=cov, is_cov=True),
         "nuts": lambda cov: pm.NUTS(scaling=cov, is_cov=True)}


@pytest.mark.parametrize("name", STEPS)
def test_step(name):
    bayescheck.check_sampler(kernel_of(STEPS[name]), skip="large", seconds=60)


def test_metropolis_with_a_matrix_fails():
    with pytest.raises(AssertionError, match="^fail: .* a dense prior covariance"):
        bayescheck.check_sampler(kernel_of(lambda cov: pm.Metropolis(S=cov)), skip="large")
