"""NumPyro's kernels with their adaptation off, and a whole fit with it on."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pytest
from numpyro import infer

import bayescheck

numpyro.enable_x64()


@functools.partial(jax.jit, static_argnames=["make_kernel", "link"])
def move(make_kernel, link, key, steps, starts, mean, cov, h, r, y):
    """It works in the prior's own units, so that one step size suits every problem."""
    def model():
        x = numpyro.sample("x", dist.MultivariateNormal(mean, cov))
        signal = h @ (jnp.tanh(x) if link == "tanh" else x)
        numpyro.sample("y", dist.MultivariateNormal(signal, r), obs=y)

    def run(key, z):
        state = kernel.init(key, 0, z, (), {})
        return jax.lax.fori_loop(0, steps, lambda _, state: kernel.sample(state, (), {}), state).z

    factor = jnp.linalg.cholesky(cov)
    with jax.ensure_compile_time_eval():
        kernel = make_kernel(potential_fn=lambda z: infer.util.potential_energy(
            model, (), {}, {"x": mean + factor @ z}))
    z = (run if kernel.is_ensemble_kernel else jax.vmap(run))(
        jax.random.split(key, len(starts)), jnp.linalg.solve(factor, (starts - mean).T).T)
    return mean + z @ factor.T


def kernel_of(make_kernel):
    def kernel(problem, rng):
        # Each new shape is compiled again, so the starts go in groups of a few sizes.
        size = 4 * max(4, len(problem.mean))
        groups = np.split(problem.starts, range(size, len(problem.starts) - size + 1, size))
        return np.concatenate([
            move(make_kernel, problem.link, jax.random.PRNGKey(rng.integers(2**62)), problem.steps,
                 group, problem.mean, problem.cov, problem.H, problem.R, problem.y)
            for group in groups])
    return kernel


FIXED = {"step_size": 0.3, "adapt_step_size": False, "adapt_mass_matrix": False}
CHAINS = {"nuts": functools.partial(infer.NUTS, **FIXED),
          "hmc": functools.partial(infer.HMC, trajectory_length=1.0, **FIXED),
          "barker": functools.partial(infer.BarkerMH, **FIXED)}


@pytest.mark.parametrize("name", CHAINS)
def test_kernel(name):
    bayescheck.check_sampler(kernel_of(CHAINS[name]))


@pytest.mark.parametrize("make_kernel", [infer.AIES, functools.partial(infer.ESS, tune_mu=False)],
                         ids=["aies", "ess"])
def test_ensemble_fails(make_kernel):
    with pytest.raises(AssertionError, match="^fail: "):
        bayescheck.check_sampler(kernel_of(make_kernel), skip="large")


def test_the_stretch_move_hides_that_fault_among_16_walkers():
    stretch = functools.partial(infer.AIES, moves={infer.AIES.StretchMove(): 1})
    bayescheck.check_sampler(kernel_of(stretch), skip="large")


def test_a_whole_fit_of_eight_schools():
    sigma = np.array([15, 10, 16, 11, 9, 11, 10, 18])

    def model(y):
        mu = numpyro.sample("mu", dist.Normal(0, 5))
        tau = numpyro.sample("tau", dist.HalfNormal(5))
        eta = numpyro.sample("eta", dist.Normal().expand([8]))
        numpyro.sample("y", dist.Normal(mu + tau * eta, sigma), obs=y)

    @jax.jit
    def fit(y, key):
        mcmc = infer.MCMC(infer.NUTS(model), num_warmup=150, num_samples=100, progress_bar=False)
        mcmc.run(key, y)
        return mcmc.get_samples()

    def simulate(rng):
        p = {"mu": rng.normal(0, 5), "tau": abs(rng.normal(0, 5)), "eta": rng.normal(size=8)}
        return p, rng.normal(p["mu"] + p["tau"] * p["eta"], sigma)

    bayescheck.check_calibration(
        simulate, lambda y, rng: fit(y, jax.random.PRNGKey(rng.integers(2**62))),
        lambda p, y: -np.sum(((y - p["mu"] - p["tau"] * p["eta"]) / sigma)**2) / 2, draws=2000)
