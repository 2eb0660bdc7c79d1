"""`check density`, through its protocol and from Python."""

import collections
import math
import sys

import numpy as np
import pytest
from pytest import approx

from conftest import FIXTURE, ROOT, bayescheck as command, check, example

sys.path.insert(0, str(ROOT / "lib/python"))
import bayescheck  # noqa: E402
from bayescheck.density import singly  # noqa: E402
from bayescheck.unconstrained import Unconstrained, named_draws  # noqa: E402


@pytest.fixture(autouse=True)
def finds_the_program(monkeypatch):
    monkeypatch.setenv("BAYESCHECK", str(FIXTURE))


def raising(pattern, error=AssertionError):
    return pytest.raises(error, match=pattern)


def quick(simulate, logp, *parts, **options):
    return bayescheck.check_density(simulate, logp, *parts, **{"draws": 12_000} | options)


def simulate(rng, *count):
    x = rng.normal(size=(*count, 2))
    return {"x": x}, x + rng.normal(size=x.shape)


def logp(params, y):
    return -(params["x"]**2 + (y - params["x"])**2).sum(axis=-1) / 2


def test_a_failure_is_measured_saved_and_replayed():
    run = check("density", "--json", "--case", "case.json",
                script=example("density.py", " + jacobian", ""))
    tilt = run.json["findings"][0]["tilt"]
    assert (run.code, tilt["term"], tilt["coefficient"]) == (1, "log_rate", approx(-1, abs=0.1))
    assert check("density", "--replay", "case.json",
                 script=example("density.py", " + jacobian", "")).code == 1
    assert check("density", "--replay", "case.json", script=example("density.py")).code == 0


@pytest.mark.parametrize("old, new, code, says", [
    ("counts.sum(axis=1) * log_rate - 5", "counts[:, :4].sum(axis=1) * log_rate - 4", 3,
     "no change in counts[4] changes"),
    ('request["seed"]', "1", 2, "use the seed"),
    (".tolist()}", ".round(4).tolist()}", 3, "the replies are rounded"),
    ("logp(points, counts).tolist()", "[0, 0]", 2, "values"),
    ('{"log_rate": params', '{"loglik": params.tolist(), "x": params', 2, "parameters alone"),
    ("np.log(rate),", "np.exp(900 * rate),", 2, "overflows"),
    ("np.log(rate),", "0 * rate,", 3, "the same parameters"),
    ("prior + jacobian", "np.log(log_rate)", 1, "not finite at log_rate = -")])
def test_what_a_program_gets_wrong(old, new, code, says):
    run = check("density", "--draws", 12_000, script=example("density.py", old, new))
    assert run.code == code and says in run.out + run.err, run


def test_the_cases_are_listed_by_what_is_asked():
    listed = command("check", "density", "--list", "--with", "gradient", "--skip", "data", "--json")
    assert [case["tags"] for case in listed.json["cases"]] == [[], ["outside"], ["gradient"]]


def test_too_few_replicates_give_no_pass():
    for draws in 500, 1200:
        assert check("density", "--draws", draws, script=example("density.py")).code == 3


@pytest.mark.parametrize("batch", [False, True])
def test_every_part_is_judged(batch):
    def judged(prior_sd=1, slope=2):
        return quick(simulate, logp, lambda p: -((p["x"] / prior_sd)**2).sum(axis=-1) / 2,
                     lambda p, y: {"x": y - slope * p["x"]}, batch=batch, draws=25_000)

    assert [case["verdict"] for case in judged()["cases"]] == ["pass"] * 5
    with raising("the prior alone.*extreme values"):
        judged(prior_sd=2)
    with raising(r"derivative in x\["):
        judged(slope=2.001)


@pytest.mark.parametrize("batch", [False, True])
def test_labels_stay_integers_and_may_index_an_array(batch):
    means = np.array([-1, 0, 2])

    def labelled(rng, *count):
        z, is_on = rng.integers(3, size=count), rng.random(count) < 0.5
        return {"z": z, "is_on": is_on}, {"y": rng.normal(means[z] * is_on), "size": 3}

    def density(p, data):
        assert p["is_on"].dtype == bool and data["size"] == 3
        return -(data["y"] - means[p["z"]] * p["is_on"])**2 / 2

    assert quick(labelled, density, batch=batch, draws=30_000)["verdict"] == "pass"


def test_a_generator_that_lacks_its_last_value_fails():
    with raising("mass at k > 5"):
        quick(lambda rng: ({"k": rng.integers(1, 6)}, None),
              lambda p, _: 0 if 1 <= p["k"] <= 6 else -np.inf)


def test_an_ignored_datum_is_found_in_any_container():
    Pair = collections.namedtuple("Pair", "y extra")

    def nested(rng):
        params, y = simulate(rng)
        return params, {"all": Pair([*y], {"w": rng.random((2, 2)) < [[0, 0], [0.5, 0]]}),
                        "ragged": np.zeros(rng.integers(1, 3)), "name": "text"}

    def density(p, data):
        return logp(p, np.array(data["all"].y)) + 1e3 * data["all"].extra["w"].sum()

    with raising(r'inconclusive.*no change in all\[1\].w\[1, 0\] changes.*skip="data"'):
        quick(nested, density)
    assert "set aside" in quick(nested, density, skip="data")["summary"]


def test_the_simulator_may_reuse_its_arrays():
    x, y = np.zeros((2, 2))

    def in_place(rng):
        x[:] = rng.normal(size=2)
        y[:] = rng.normal(x)
        return {"x": x}, y

    assert quick(in_place, logp)["verdict"] == "pass"


def test_an_exception_means_outside_only_at_a_made_up_point():
    def waits(rng):
        return {"t": rng.gamma(2)}, None

    assert quick(waits, lambda p, _: math.log(p["t"]) - p["t"], with_="normalised")
    with raising("not finite at t = 0.0.*ValueError"):
        quick(waits, lambda p, _: math.log(p["t"] - 0.1) - p["t"])
    with raising("tau", KeyError):
        quick(waits, lambda p, _: p["tau"])


@pytest.mark.parametrize("model, pattern, error", [
    ((simulate, lambda p, y: -(y - p["x"])**2), "add up its terms", ValueError),
    ((simulate, lambda p, y: logp(p, y) + np.random.normal()), "two values", AssertionError),
    ((lambda rng: ({"x": (x := rng.normal()), "square": x**2}, None), lambda p, _: -p["x"]**2 / 2),
     "no verdict.*square never changes logp", AssertionError),
    ((lambda rng: ({"x": rng.normal(size=2)}, np.inf), logp), "overflow", OverflowError)])
def test_what_cannot_be_judged_is_refused(model, pattern, error):
    with raising(pattern, error):
        quick(*model)


def on_own_scale(simulate, jacobian=1):
    """An adapter for p ~ Beta(0.1, 0.1), whose library computes well past the digits of p."""
    return Unconstrained(
        lambda rng, count: named_draws(simulate, rng, count),
        lambda params, _: {"p": np.log(params["p"] / (1 - params["p"]))},
        singly(lambda u, _: (jacobian - 0.9) * np.sum(u["p"] - 2 * np.logaddexp(0, u["p"]))),
        None)


def test_an_adapter_leaves_out_what_rounds_onto_a_boundary():
    def beta(rng):
        return {"p": rng.beta(0.1, 0.1)}, None

    assert "were left out" in on_own_scale(beta).check({"draws": 12_000})["summary"]
    with raising(r"the density of logit\(p\)"):
        on_own_scale(beta, 1.1).check({})
    with raising("drew p = -0", ValueError):
        on_own_scale(lambda rng: ({"p": rng.normal(0.4, 0.2)}, None)).check({})


def test_an_adapter_refuses_a_simulator_that_forgets_a_size():
    with raising(r"draws logit\(p\)\[1\] as constant, or as linear"):
        on_own_scale(lambda rng: ({"p": np.full(2, rng.random())}, None)).check({})
