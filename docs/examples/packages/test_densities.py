"""The three adapters of `check density`, each on right models and on planted slips."""

from pathlib import Path

import numpy as np
import numpyro
import pymc as pm
import pytest
from numpyro import distributions as dist

import bayescheck
import groups

HERE = Path(__file__).parent


def raising(pattern, error=AssertionError):
    return pytest.raises(error, match=pattern)


def changed(simulate, params=(), data=()):
    """None leaves a variable out."""
    def other(rng):
        return tuple({name: x for name, x in (own | dict(new)).items() if x is not None}
                     for own, new in zip(simulate(rng), (params, data)))
    return other


def correlation_factor(rng):
    r = 2 * rng.beta(2, 2) - 1  # LKJ(2)
    return np.array([[1, 0], [r, np.sqrt(1 - r**2)]])


def test_stan_as_the_manual_shows_it(tmp_path):
    page = " ".join((HERE.parents[1] / "density.md").read_text().split())
    text = (HERE / "groups.stan").read_text()
    assert " ".join(text.split()) in page
    assert bayescheck.stan.check(HERE / "groups.stan", groups.simulate)["summary"] in page
    (tmp_path / "wrong.stan").write_text(text.replace("target += log_tau;", ""))
    with raising("the Jacobian is missing") as error:
        bayescheck.stan.check(tmp_path / "wrong.stan", groups.simulate)
    assert " ".join(str(error.value).split()) in page


def test_stan_names_the_components_of_each_type():
    def simulate(rng):
        p = {"w": rng.dirichlet([1, 2, 3]), "cuts": np.sort(rng.normal(size=2)),
             "L": correlation_factor(rng), "M": rng.normal(size=(2, 3)),
             "A": rng.exponential(size=(2, 3)), "p": rng.beta(2, 3)}
        y = p["cuts"] + p["M"] @ p["w"] + p["p"] * p["L"] @ rng.normal(size=2)
        return p, {"slip": 0, "y": y}

    bayescheck.stan.check(HERE / "shapes.stan", simulate)
    for slip, name in (1, r"M\[1, 3\]"), (2, r"log\(A\)\[2, 1\]"):
        with raising("wrong: the density of " + name):
            bayescheck.stan.check(HERE / "shapes.stan", changed(simulate, data={"slip": slip}))


@pytest.mark.parametrize("params, data, pattern", [
    ({"mu": None}, {}, "the model has mu"), ({"tau": 1}, {}, "have tau"),
    ({"sigma": -1}, {}, "sigma"), ({"z": np.zeros(5)}, {}, "name=z"),
    ({}, {"x": None}, "name=x"), ({}, {"group": groups.GROUP}, r"group\[1\] is 0")])
def test_stan_names_what_does_not_fit(params, data, pattern):
    with raising(pattern, ValueError):
        bayescheck.stan.check(HERE / "groups.stan", changed(groups.simulate, params, data))


@pytest.mark.parametrize("text, pattern", [
    ("parameters { unit_vector[3] u; }", "u is a unit_vector"),
    ("parameters { real x; } model { x ~ normal(m, 1); }", "not in scope")])
def test_stan_refuses(tmp_path, text, pattern):
    (tmp_path / "my model.stan").write_text(text)
    with raising(pattern, ValueError):
        bayescheck.stan.check(tmp_path / "my model.stan", groups.simulate)


def simulate_counts(rng):
    """Ten counts, whose rate changes on one day."""
    day, rates, exposure = rng.integers(10), rng.exponential(size=2), rng.uniform(1, 3, 10)
    counts = rng.poisson(exposure * np.where(np.arange(10) < day, *rates))
    return {"day": day, "rates": rates}, {"exposure": exposure, "counts": counts}


def pymc_counts(shift=0, power=0):
    with pm.Model() as model:
        day = pm.DiscreteUniform("day", 0, 9)
        rates = pm.Exponential("rates", 1, shape=2)
        exposure = pm.Data("exposure", np.ones(10))
        pm.Poisson("counts", exposure * pm.math.where(np.arange(10) < day + shift, *rates),
                   observed=pm.Data("seen", np.zeros(10, int)))
        if power:
            pm.Potential("extra", power * pm.math.log(rates[1]))
    return model


def numpyro_counts(counts, shift=0, power=0):
    day = numpyro.sample("day", dist.Categorical(np.full(10, 0.1)))
    rates = numpyro.sample("rates", dist.Exponential(np.ones(2)))
    exposure = numpyro.sample("exposure", dist.Uniform(np.ones(10), 3), obs=np.full(10, 2.0))
    numpyro.sample("counts", dist.Poisson(exposure * rates[1 * (np.arange(10) >= day + shift)]),
                   obs=counts)
    numpyro.factor("extra", power * dist.transforms.ExpTransform().inv(rates[1]))


def by_pymc(simulate, **slips):
    return bayescheck.pymc.check(pymc_counts(**slips),
                                 pymc_counts() if simulate == "right" else simulate)


def by_numpyro(simulate, **slips):
    return bayescheck.numpyro.check(lambda counts: numpyro_counts(counts, **slips),
                                    numpyro_counts if simulate == "right" else simulate,
                                    np.zeros(10, int))


@pytest.mark.parametrize("check", [by_pymc, by_numpyro])
def test_a_change_point_against_a_function_a_model_and_itself(check):
    assert "a gradient that is off" in check(simulate_counts)["summary"]
    assert "simulated itself" in check(None, shift=1)["summary"]
    for simulate in simulate_counts, "right":
        with raising("fail: .*[Ii]n day"):
            check(simulate, shift=1)
    with raising(r"exp\((0.9|1.0)\d·log\(rates\)\[1\]\)"):
        check(None, power=1)


@pytest.mark.parametrize("check", [by_pymc, by_numpyro])
@pytest.mark.parametrize("params, data, pattern", [
    ({"day": None}, {}, "the model has day"), ({"tau": 1}, {}, "have tau"),
    ({"rates": np.ones(3)}, {}, r"rates has the shape \(2,\)"),
    ({"rates": -np.ones(2)}, {}, "drew rates"), ({}, {"counts": None}, "the model has counts"),
    ({}, {"counts": np.ones(9, int)}, r"counts has the shape \(10,\)")])
def test_what_does_not_fit_is_named(check, params, data, pattern):
    with raising(pattern, ValueError):
        check(changed(simulate_counts, params, data))


def test_pymc_rounds_no_data_and_leaves_the_model_as_it_was():
    model = pymc_counts()
    with raising("counts holds integers", ValueError):
        bayescheck.pymc.check(model, changed(simulate_counts, data={"counts": np.full(10, 0.5)}))
    assert np.all(model["exposure"].get_value() == 1)


def test_pymc_with_an_angle_a_simplex_and_a_bound_that_is_a_parameter():
    with pm.Model() as model:
        top = pm.HalfNormal("top")
        parts = pm.Uniform("x", 0, top), pm.VonMises("angle", 0, 1), pm.Dirichlet("w", [1, 2, 3])[0]
        pm.Normal("y", sum(parts), observed=0)
    bayescheck.pymc.check(model)


def test_numpyro_with_correlations_and_draws_that_round_onto_a_boundary():
    def model(eta=2):
        factor = numpyro.sample("L", dist.LKJCholesky(2, eta))
        p = numpyro.sample("p", dist.Beta(0.1, 0.1))
        numpyro.sample("y", dist.MultivariateNormal(p, scale_tril=factor), obs=np.zeros(2))

    def simulate(rng):
        factor, p = correlation_factor(rng), rng.beta(0.1, 0.1)
        return {"L": factor, "p": p}, {"y": p + factor @ rng.normal(size=2)}

    assert "were left out" in bayescheck.numpyro.check(model, simulate)["summary"]
    with raising(r"unconstrained\(L\)"):
        bayescheck.numpyro.check(lambda: model(eta=3), simulate)


def test_numpyro_refuses_a_point_on_a_sphere():
    with raising("spherical sample site 'u'", ValueError):
        bayescheck.numpyro.check(lambda: numpyro.sample("u", dist.ProjectedNormal(np.ones(3))))
