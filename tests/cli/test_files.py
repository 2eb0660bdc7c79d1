"""The commands that read users' files."""

import json
import sys
from pathlib import Path

import numpy as np
import ot
import pytest
from statsmodels.datasets import nile
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

from conftest import ROOT, Run, bayescheck


def save(name, header, *columns):
    np.savetxt(name, np.column_stack(columns), delimiter=",", header=header, comments="")
    return name


@pytest.fixture
def tables():
    assert Run(sys.executable, ROOT / "docs/examples/tables.py").code == 0


@pytest.mark.parametrize("d, p", [(1, 1), (2, 2), (3, 1), (10, 3)])
def test_distance_and_its_plan_agree_with_pot(d, p):
    rng = np.random.RandomState(d)
    x, y = rng.standard_normal((200, d)), 0.5 + 1.5 * rng.standard_normal((150, d))
    a, b = rng.uniform(0.1, 1, 200), np.full(150, 1 / 150)
    np.save("b.npy", np.asfortranarray(y))
    save("a.csv", ",".join([f"x{k}" for k in range(d)] + ["Weight"]), x, a)
    run = bayescheck("distance", "a.csv", "b.npy", "-p", p, "--json", "--plan", "plan.csv")
    costs = np.linalg.norm(x[:, None] - y, axis=2) ** p
    exact = ot.emd2(a / a.sum(), b, costs)
    assert run.json["distance"] == pytest.approx(exact ** (1 / p), rel=1e-9)
    i, j, mass = np.loadtxt("plan.csv", delimiter=",", skiprows=1).T
    assert mass @ costs[i.astype(int) - 1, j.astype(int) - 1] == pytest.approx(exact, rel=1e-9)
    assert np.bincount(j.astype(int) - 1, mass) == pytest.approx(b)


@pytest.mark.parametrize("dtype", ["<f4", ">f8", "<i8", "i1", "<u2"])
def test_npy_types(dtype):
    np.save("a.npy", np.array([[3, 4]], dtype))
    Path("b.csv").write_text("0 0\n")
    assert "W_2 = 5\n" in bayescheck("distance", "a.npy", "b.csv").out


def test_a_bad_file_leaves_every_file_as_it_was():
    Path("a.csv").write_text("x\n1\n2\n")
    Path("b.csv").write_text("x\n1\ntwo\n3\n")
    Path("plan.csv").write_text("old")
    np.save("c.npy", np.ones(2, complex))
    assert bayescheck("distance", "a.csv", "b.csv", "--plan", "plan.csv").refused(
        "b.csv, line 3, column 1")
    assert bayescheck("distance", "a.csv", "a.csv", "--plan", "a.csv").refused("is an input")
    assert bayescheck("distance", "a.csv", "c.npy").refused("its dtype is '<c16'")
    assert bayescheck("distance", "a.csv", "a.csv", "-p", 0.5).refused("-p")
    assert Path("plan.csv").read_text() == "old" and Path("a.csv").read_text() == "x\n1\n2\n"


def test_a_private_output_file_stays_private():
    save("a", "x", [1.0, 2.0])
    Path("plan.csv").touch(mode=0o600)
    assert bayescheck("distance", "a", "a", "--plan", "plan.csv").code == 0
    assert Path("plan.csv").read_text() and Path("plan.csv").stat().st_mode & 0o777 == 0o600


def test_limits_are_refused():
    Path("wide.csv").write_text("1," * 10_001 + "1\n")
    with open("huge.csv", "w") as file:
        file.truncate(2**30 + 1)
    assert bayescheck("distance", "wide.csv", "wide.csv").refused("past the limit of 10000")
    assert bayescheck("distance", "huge.csv", "huge.csv").refused("limit of 1024 MiB")


def test_sensitivity_resolves_the_darcy_ratio(tables):
    run = bayescheck("sensitivity", "exact.csv", "turned.csv", "--paired", "--quantity", "kappa",
                     "--json", "--report", "out")
    result = run.json
    assert run.code == 0 and result["verdict"] == "resolved"
    assert result["ratio"] == pytest.approx(0.915, abs=0.05)
    assert result["posterior_distance"] < result["bound"]
    assert list(result["quantities"]) == ["x1", "x2", "kappa"]
    assert result["quantities"]["kappa"]["sd"][0] == pytest.approx(0.2411, abs=0.01)
    assert result["quantities"]["kappa"]["sd_moved"]
    assert Path("out/index.html").read_text().count("<img") == 3


@pytest.mark.parametrize("other, options, reason", [
    ("barely_turned.csv", ["--paired"], "half the perturbation"),
    ("turned.csv", ["--paired", "-p", 1], "at p = 1"),
    ("exact_again.csv", [], "sampling noise"),
    ("exact.csv", [], "the same")])
def test_sensitivity_does_not_present_noise(tables, other, options, reason):
    run = bayescheck("sensitivity", "exact.csv", other, "--quantity", "kappa", "--json", *options)
    assert run.code == 3 and run.json["ratio"] is None and reason in run.json["reason"]
    if not options:
        assert not any(q["mean_moved"] or q["sd_moved"] for q in run.json["quantities"].values())


def test_sensitivity_on_independent_draws_with_extreme_log_likelihoods():
    rng = np.random.RandomState(1)
    for name, x in [("a", rng.standard_normal(5000)), ("b", 1 + rng.standard_normal(4000))]:
        save(name, "x,loglik", x, np.where(abs(x) < 4, -1e6 - x**2 / 2, -np.inf))
        save(f"sharp-{name}", "x,log_lik", x, -1e4 * x**2)
    result = bayescheck("sensitivity", "a", "b", "--json").json
    assert result["ratio"] == pytest.approx(0.5, abs=0.05)
    assert result["log_evidence"][0] == pytest.approx(-1e6 - np.log(2) / 2, abs=0.05)

    few = bayescheck("sensitivity", "sharp-a", "sharp-b", "--loglik", "log_lik")
    assert few.code == 3 and "effective draws, and needs 100" in few.out and "moved" not in few.out
    assert bayescheck("sensitivity", "a", "sharp-b").refused("sharp-b: has no column loglik")
    assert bayescheck("sensitivity", "a", "b", "--paired").refused("5000 rows", "4000")


def test_rate(tables):
    run = bayescheck("rate", "errors.csv", "--expect", 2, "--json", "--report", "out")
    assert run.code == 0 and run.json["slope"] == pytest.approx(2, abs=0.01)
    assert Path("out/index.html").read_text().count("<img") == 2
    assert bayescheck("rate", "errors.csv", "--expect", 3).code == 1
    assert bayescheck("rate", "errors.csv", "--expect", 1, "--at-least").code == 0

    h = 10.0 ** -np.arange(1, 13)
    assert bayescheck("rate", save("log", "h,e", h, -h * np.log(h)), "--expect", 1).code in (1, 3)
    assert bayescheck("rate", save("n", "n,e", 1 / h, -h), "--expect", -1).code == 0
    assert bayescheck("rate", save("zero", "h,e", h - 0.1, h), "--expect", 1).refused("line 2")


NILE = {"mean": 0, "cov": 1e7 - 1469.1, "F": 1, "Q": 1469.1, "H": 1, "R": 15099}


@pytest.mark.parametrize("gaps", [[], [0, *range(20, 40), 99]])
def test_filter_agrees_with_statsmodels_on_the_nile(gaps):
    table = nile.load_pandas().data.astype(float)
    table.loc[gaps, "volume"] = np.nan
    table.to_csv("nile.csv")
    Path("model.json").write_text(json.dumps(NILE))
    peer = KalmanSmoother(1, 1, design=[[1.0]], obs_cov=[[15099.0]], transition=[[1.0]],
                          selection=[[1.0]], state_cov=[[1469.1]], tolerance=0)
    peer.bind(table.volume.to_numpy(float).copy())
    peer.initialize_known(np.zeros(1), np.array([[1e7]]))
    theirs = peer.smooth()

    ours = bayescheck("filter", "model.json", "nile.csv", "--columns", "volume", "--smooth",
                      "--json", "--output", "states.csv", "--report", "out").json
    assert ours["loglik"] == pytest.approx(theirs.llf, rel=1e-12) and ours["innovations_fit"]
    for key, values in [("means", theirs.filtered_state), ("covs", theirs.filtered_state_cov),
                        ("smoothed_means", theirs.smoothed_state),
                        ("smoothed_covs", theirs.smoothed_state_cov)]:
        assert np.ravel(ours[key]) == pytest.approx(values.ravel(), rel=1e-9)
    states = np.genfromtxt("states.csv", delimiter=",", names=True)
    assert states["smoothed_mean_1"].tolist() == np.ravel(ours["smoothed_means"]).tolist()


@pytest.mark.parametrize("change, code, message", [
    ({"R": 100, "Q": 1}, 0, "the innovations do not fit the model"),
    ({"Q": -1}, 2, 'model.json, "Q"'),
    ({"F": [[1, 0]]}, 2, '"F": must be numbers in the shape 1 × 1'),
    ({"B": 1}, 2, '"B": is no part of a model'),
    ({"H": [[1], [1]], "R": [[1, 0], [0, 1]]}, 2, "H has 2 rows, but flow has 1 columns")])
def test_filter_says_what_is_wrong_with_a_model(change, code, message):
    Path("model.json").write_text(json.dumps(NILE | change))
    run = bayescheck("filter", "model.json", save("flow", "y", nile.load_pandas().data.volume))
    assert run.code == code and message in run.out + run.err
