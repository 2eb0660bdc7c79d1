"""Right and wrong models as Python users write them: each verdict, and what it says."""

import math
import sys

import numpy as np
import pytest

from conftest import FIXTURE, ROOT

sys.path.insert(0, str(ROOT / "lib/python"))
from bayescheck import check_calibration, check_draws, check_model  # noqa: E402


@pytest.fixture(autouse=True)
def finds_the_program(monkeypatch):
    monkeypatch.setenv("BAYESCHECK", str(FIXTURE))


def ends_in(pattern, error=AssertionError):
    return pytest.raises(error, match="(?s)" + pattern)


def simulate(rng, *count):
    """A mean, and 20 data."""
    mu = rng.normal(size=count)
    return {"mu": mu}, mu[..., None] + rng.normal(size=(*count, 20))


def loglik(params, y):
    return -((y - np.asarray(params["mu"])[..., None])**2).sum(-1) / 2


def gaussian(used):
    return lambda y, rng: (y[:used].sum() / (used + 1), 1 / (used + 1))


def chain(y, rng):
    return {"mu": rng.normal(y.sum() / 21, 21**-0.5, 10)}


@pytest.mark.parametrize("options", [{}, {"slack": 0.1}, {"batch": True}])
def test_a_gaussian_that_ignores_data_fails_by_its_loglik(options):
    with ends_in("^fail: For the truth, loglik is higher.*model that is fitted may differ"):
        check_calibration(simulate, gaussian(2), loglik, **options)
    check_calibration(simulate, gaussian(20), loglik, draws=1200, **options)


def test_without_loglik_a_pass_claims_calibration_alone():
    summary = check_calibration(simulate, gaussian(2), draws=700)["summary"]
    assert "calibration alone: without loglik, a fit that ignores some of the data" in summary


def test_a_gaussian_may_reach_outside_the_support():
    def partial(params, y):  # it raises beyond 3.7 sd, where some of the draws lie
        return loglik(params, y) + 0 * math.sqrt(0.8 - abs(params["mu"] - y.sum() / 21))

    check_calibration(simulate, gaussian(20), partial, draws=700)


def test_logprior_is_ranked_too():
    def mirrored(y, rng):  # for no data, the prior's two halves are tied the wrong way
        a = rng.normal(size=10)
        return {"a": a, "b": rng.choice([-1, 1], 10) * a}

    def independent(rng):
        return dict(zip("ab", rng.normal(size=2))), None

    with ends_in("^fail: .*logprior"):
        check_calibration(independent, mirrored, lambda p, y: 0, lambda p: -p["a"]**2 - p["b"]**2)


def test_complaints_are_counted_and_too_many_are_no_pass():
    def diverging(rate, key):
        return lambda y, rng: chain(y, rng) | {key: rng.random(10) < rate / 20}

    result = check_calibration(simulate, diverging(0.03, "diverging"), loglik, draws=700)
    assert "complain (a transition diverged)" in result["summary"]
    with ends_in("^inconclusive: .*complain.*over a tenth"):
        check_calibration(simulate, diverging(0.2, "divergent__"), loglik, draws=700)


def test_weights_are_not_dropped():
    with ends_in("fit gives log_weights", ValueError):
        check_calibration(simulate, lambda y, rng: chain(y, rng) | {"log_weights": rng.random(10)},
                          loglik)


def test_a_batch_is_many_replicates_at_once():
    def step(shift):
        return lambda params, y, rng: {"mu": rng.normal(y.sum(1) / 21 + shift, 21**-0.5)}

    assert check_model(simulate, step(0), loglik, batch=True, draws=5000)["draws"] == 5000
    with ends_in("^fail: .*The mean of mu is 0.[12]"):
        check_model(simulate, step(0.2), loglik, batch=True, draws=5000)
    with ends_in("that many replicates", ValueError):
        check_model(lambda rng, count: simulate(rng), step(0), loglik, batch=True)
    check_calibration(simulate, chain, loglik, batch=True, draws=700)


def test_a_loglik_that_the_step_shares_may_be_the_mistake():
    def halved(params, y):
        return loglik(params, y) / 2

    def step(params, y, rng):
        return {"mu": rng.normal(y.sum(1) / 22, 11**-0.5)}

    with ends_in(r"Either the kernel is wrong: the likelihood is ignored.*your loglik, which is "
                 r"then 0\.[45]\d* times") as caught:
        check_model(simulate, step, halved, batch=True)
    assert "known fault" not in str(caught.value)


def test_a_slow_kernel_is_told_its_steps_as_a_keyword():
    def step(params, y, rng):
        mean = y.sum(1) / 21
        return {"mu": rng.normal(mean + 0.999 * (params["mu"] - mean), ((1 - 0.999**2) / 21)**0.5)}

    with ends_in(r"^inconclusive: .*barely moves mu.* steps=\d+ would settle it$"):
        check_model(simulate, step, loglik, batch=True, draws=4000)


def test_components_have_their_own_names_and_indices():
    def arrays(rng):
        w = rng.normal(size=(2, 3))
        return {"x0": rng.normal(), "W": w}, None

    def step(params, _, rng):
        return {"x0": rng.normal(), "W": rng.normal([[0, 0, 0], [1, 0, 0]])}

    with ends_in(r"wrong: the mean of W\[1, 0\]\n"):
        check_model(arrays, step, lambda p, y: 0, draws=2000)
    with ends_in(r"The fit of W\[0, 1\] is biased"):
        check_calibration(arrays, lambda y, rng: (np.eye(7)[2], np.eye(7)))


@pytest.mark.parametrize("key", ["lp", "idx", "draw", "weight", "log_lik", "a__"])
def test_the_name_of_a_key_of_draws_means_nothing(key):
    a, b, c, d = np.random.default_rng(1).integers(1, 100, size=(4, 1500))
    with ends_in(f"^fail: The mean of {key} is"):
        check_draws({"x": a, key: b}, {key: d + 50, "x": c})


def test_differences_that_rounding_explains_are_ties():
    def with_constants(x, kind):
        x = np.asarray(x, kind)
        third = x / kind(3)
        return {"mu": x, "one": (x * x + 1) * (1 / (x * x + 1)), "zero": third + third - x + third}

    def exact(rng, *count):
        params, y = simulate(rng, *count)
        return params | {"one": np.ones(count), "zero": np.zeros(count)}, y

    for kind in np.float32, np.float64:
        check_calibration(exact, lambda y, rng: with_constants(chain(y, rng)["mu"], kind), loglik,
                          draws=1500)
        check_model(exact,
                    lambda p, y, rng: with_constants(rng.normal(y.sum(1) / 21, 21**-0.5), kind),
                    loglik, batch=True, draws=10_000)


def test_a_simulator_that_overflows_is_refused():
    def vague(rng):
        tau = np.float64(rng.gamma(0.001, 1000))
        return {"tau": tau}, rng.normal(size=10) / np.sqrt(tau)

    with np.errstate(all="ignore"), ends_in("^no verdict: .*narrower prior"):
        check_model(vague, lambda p, y, rng: {"tau": rng.gamma(5.001) / (0.001 + y @ y / 2)},
                    lambda p, y: 5 * np.log(p["tau"]) - p["tau"] * (y @ y) / 2)
