import json
import sys
from pathlib import Path

import numpy as np
import pytest
from statsmodels.datasets import nile
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

from conftest import ROOT, bayescheck, save

sys.path.append(str(ROOT / "tests/studies"))
from filters import solve, truth, worst_error  # noqa: E402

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


def test_a_variance_may_decay_until_it_underflows():
    Path("model").write_text(json.dumps({"mean": 1, "cov": 1, "F": 0.7, "Q": 0, "H": 1, "R": 1}))
    Path("data").write_text("1.5\n-1\n" * 1500)
    run = bayescheck("filter", "model", "data", "--json")
    assert run.code == 0 and np.ravel(run.json["covs"])[-1] == 0, run


@pytest.mark.parametrize("change, code, message", [
    ({"R": 100, "Q": 1}, 0, "the innovations do not fit the model"),
    ({"Q": -1}, 2, 'model.json, "Q"'),
    ({"F": [[1, 0]]}, 2, '"F": must be numbers in the shape 1 × 1'),
    ({"G": 1}, 2, '"G": is an unknown key'), ({"B": 1}, 2, "--controls names 0 columns"),
    ({"H": [[1], [1]], "R": [[1, 0], [0, 1]]}, 2, "H has 2 rows, but flow has 1 columns")])
def test_filter_says_what_is_wrong_with_a_model(change, code, message):
    Path("model.json").write_text(json.dumps(NILE | change))
    run = bayescheck("filter", "model.json", save("flow", "y", nile.load_pandas().data.volume))
    assert run.code == code and message in run.out + run.err


def model(**entries):
    unit = np.eye(len(entries.get("F", [0])))
    whole = {"mean": unit[0], "cov": unit, "F": unit, "Q": unit, "H": unit[:1], "R": [[1]]}
    return {key: np.array(value, float) for key, value in (whole | entries).items()}


def gaps_then(count, *values):
    return np.array([np.nan] * count + list(values))[:, None]


NOISE = np.random.RandomState(1).standard_normal((400, 1))


@pytest.mark.parametrize("hard, data", [
    (model(F=[[1.5]]), gaps_then(100, 3.25)),
    (model(F=[[1.5]]), gaps_then(800, 3.25, 4)),
    (model(F=np.eye(2), cov=1e36 * np.eye(2), H=[[1, 1]]), NOISE[:40]),
    (model(F=[[1, 1], [0, 1]], mean=[1e15, 0.1]), 1e15 + NOISE[:40]),
    (model(F=[[1, 1], [0, 1]], Q=np.zeros((2, 2)), cov=np.diag([1, 0]), mean=[0, 0.1]), NOISE),
    (model(F=[[1.2, 0.1], [0, 1.2]], H=[[0, 1]]), np.vstack([NOISE[:150], gaps_then(150, 1, 2)]))])
def test_right_where_doubles_alone_are_wrong(hard, data):
    assert worst_error(solve(hard, data, "--smooth"), truth(hard, data, 600)) < 1


def test_exact_data_as_in_an_arma_model():
    arma = model(F=[[0.5, 1], [0, 0]], Q=np.outer([1, 0.3], [1, 0.3]), R=[[0]])
    ours, right = solve(arma, NOISE), truth(arma, NOISE[:60])
    assert np.array(ours["means"][:60]) == pytest.approx(right["means"], abs=1e-12)
    assert np.array(ours["covs"][:60]) == pytest.approx(right["covs"], abs=1e-14)


@pytest.mark.parametrize("hard, data, message", [
    (model(F=np.diag([1, 3])), NOISE, "step 323: state 2 overflows"),
    (model(Q=[[0]], R=[[0]]), NOISE, "step 2: the innovation covariance is singular"),
    (model(F=np.eye(2), cov=1e20 * np.array([[1, 1], [1, 1 - 1e-12]]), H=[[1, 0]]), NOISE,
     "cannot be known")])
def test_what_cannot_be_known_is_refused_at_its_step(hard, data, message):
    assert message in solve(hard, data)["refused"]


def test_every_output_of_a_long_series_has_the_same_steps():
    Path("model.json").write_text(json.dumps(NILE))
    command = ["filter", "model.json", save("y", "y", 100 * np.tile(NOISE, (5, 1))), "--smooth"]
    result = bayescheck(*command, "--json").json
    assert bayescheck(*command, "--output", "all.csv").out == bayescheck(*command).out
    table = np.genfromtxt("all.csv", delimiter=",", names=True)
    assert table["step"].tolist() == list(range(1, 2001))
    assert table["smoothed_mean_1"].tolist() == np.ravel(result["smoothed_means"]).tolist()
    assert table["sd_1"]**2 == pytest.approx(np.ravel(result["covs"]), rel=1e-14)
