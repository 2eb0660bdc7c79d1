"""Fixed models, controls, angles, partial gaps, particles and resamplers."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from conftest import FIXTURE, ROOT, Run, bayescheck, check, example

CAR = json.loads((ROOT / "docs/examples/car.json").read_text())

# It logs its requests, and keeps its angles in [0, 2π).
GENERAL = """import json, sys
import numpy as np
for line in sys.stdin:
    q = json.loads(line)
    print(line, end="", file=open("requests", "a"))
    m, p, means, covs = np.array(q["mean"]), np.array(q["cov"]), [], []
    for s in q["steps"]:
        f, h, r = (np.array(s[key]) for key in "FHR")
        m, p = f @ m + np.dot(s["B"], s["u"]), f @ p @ f.T + s["Q"]
        e = np.array(s["y"] or [None] * len(r), float) - h @ m
        e = np.where(q["angles"]["y"], np.angle(np.exp(1j * e)), e)
        k = ~np.isnan(e)
        gain = p @ h[k].T @ np.linalg.pinv(h[k] @ p @ h[k].T + r[k][:, k])
        m, p = m + gain @ e[k], p - gain @ h[k] @ p
        m = np.where(q["angles"]["state"], m % (2 * np.pi), m)
        means.append(m.tolist())
        covs.append(p.tolist())
    print(json.dumps({"means": means, "covs": covs}), flush=True)
"""
ALL = ("--with", "control,angles,partial-gaps")


def requests():
    return [json.loads(line) for line in Path("requests").read_text().splitlines()]


def replay(kind, *options):
    return Run(FIXTURE, "check", kind, "--replay", "case.json", *options, "--", sys.executable,
               "subject.py")


def on_model(model, *options, script=example("filter.py"), kind="filter"):
    Path("model.json").write_text(json.dumps(model))
    return check(kind, "--model", "model.json", *options, script=script)


def test_new_keys_come_only_on_request():
    logging = example("filter.py", "    try:", "    open('requests', 'a').write(line)\n    try:")
    assert check("filter", script=logging).code == 0
    for request in requests():
        assert set(request) == {"op", "mean", "cov", "link", "steps"}
        assert all(set(s) == set("FQHRy") and None not in (s["y"] or []) for s in request["steps"])
    assert check("filter", *ALL, script=GENERAL).code == 0
    assert any(None in (s["y"] or []) for request in requests() for s in request["steps"])


@pytest.mark.parametrize("old, new, fault", [
    (' + np.dot(s["B"], s["u"])', "", "the control is left out"),
    ("np.angle(np.exp(1j * e))", "e", "the innovation of an angle is not wrapped"),
    ("np.angle(np.exp(1j * e))", "np.fmod(e + np.pi, 2 * np.pi) - np.pi", "below −π"),
    ('np.where(q["angles"]["y"],', 'np.where(True,', "are no angles"),
    ("k = ~np.isnan(e)", "k = ~np.isnan(e + e.sum())", "drops the whole of y")])
def test_a_fault_in_what_was_asked_for_is_named_and_replayed(old, new, fault):
    run = check("filter", *ALL, "--json", "--case", "case.json", script=GENERAL.replace(old, new))
    assert run.code == 1 and fault in run.json["findings"][0]["fault"], run
    assert replay("filter").code == 1
    Path("subject.py").write_text(GENERAL)
    assert replay("filter").code == 0


def test_a_case_holds_its_model():
    wrong = example("car.py", "4 * np.eye(2)", "np.diag([4, 4.1])")
    run = on_model(CAR, "--case", "case.json", script=wrong)
    assert run.code == 1 and "Its R[2, 2] is 4.1 in place of 4." in run.out, run
    assert on_model(CAR, "--junit", "model.json", script=wrong).refused("would be overwritten")
    Path("model.json").unlink()
    assert "Its R[2, 2] is 4.1" in replay("filter").out


def test_every_request_has_the_model():
    model = CAR | {"B": [0, 0, 1, 0], "F": np.eye(4).tolist(),
                   "angles": {"state": [True, False, False, False], "y": [True, False]}}
    assert on_model(model, "--with", "partial-gaps", script=GENERAL).code == 0
    steps = [step for request in requests() for step in request["steps"]]
    assert all(step[key] == model[key] for step in steps for key in "FQHR")
    assert all(request[key] == model[key] for request in requests() for key in ("mean", "cov"))
    assert len(steps) > 1000 and len({step["u"][0] for step in steps}) == len(steps)


@pytest.mark.parametrize("change, kind", [
    ({}, "extended"), ({"cov": np.zeros((4, 4)).tolist()}, "filter"),
    ({"mean": [6.4e6, 0, 0, 0], "Q": np.zeros((4, 4)).tolist()}, "filter"),
    ({"R": [[0, 0], [0, 4]]}, "filter")])
def test_a_right_filter_passes_on_awkward_models(change, kind):
    run = on_model(CAR | change, kind=kind)
    assert run.code == 0, run


def test_digits_that_the_model_costs_the_textbook_filter_fail_only_a_strict_check():
    root, h = np.random.RandomState(1).standard_normal((2, 4, 4))
    model = CAR | {"F": (1.05 * np.eye(4) + np.triu(root, 1) / 3).tolist(),
                   "cov": (1e4 * root @ root.T).tolist(), "H": h[:2].tolist()}
    assert [on_model(model, *options).code for options in ([], ["--strict"])] == [3, 1]
    symmetric = example("filter.py", "        means.append", "        p = (p + p.T) / 2\n"
                                                             "        means.append")
    assert on_model(model, script=symmetric).code == 0


@pytest.mark.parametrize("change, options, cause", [
    ({"P0": 1}, [], '"P0": is an unknown key'), ({"H": [[1, 0]]}, [], "shape 2 × 4"),
    ({}, ["--with", "control"], "needs its B"), ({}, ["--with", "angles"], "needs its angles"),
    ({"angles": {"state": [False, False, True, False], "y": [False, False]}}, [], "no angle"),
    ({"angles": {"state": [True], "y": [True]}}, [], "the size of angles.state"),
    ({}, ["--slack", 0.1], "--slack needs --particles")])
def test_a_bad_model_is_refused(change, options, cause):
    run = on_model(CAR | change, *options)
    assert run.refused(cause), run


def test_a_particle_filter_is_judged_by_its_average():
    wrong = example("particles.py", "logs = logs - ", "logs = -")
    run = check("filter", "--particles", 300, "--json", "--case", "case.json", script=wrong)
    finding = run.json["findings"][0]
    assert run.code == 1 and "at step 2" in finding["check"], run
    assert finding["request"]["particles"] == 300 and replay("filter").code == 1
    lost = example("particles.py", "(w @ x).tolist()", "(w @ x * np.nan).tolist()")
    assert "not a finite number" in check("filter", "--particles", 300, script=lost).out


@pytest.mark.parametrize("triangle", ["tril", "triu"])
def test_half_a_covariance_is_no_pass(triangle):
    half = example("particles.py", "covs.append((", f"covs.append(np.{triangle}(")
    run = check("filter", "--particles", 300, "--draws", 3000, script=half)
    assert run.code == 1 and "the covariance of components 1 and 2" in run.out, run


def test_a_large_ensemble_needs_no_exact_scheme():
    options = ("ensemble", "--kind", "asymptotic", "--skip", "multivariate", "--json")
    run = check(*options, script=example("ensemble.py"))
    assert run.code == 0 and run.json["cases"][0]["excludes"]["slack"] == 0.04, run
    wider = example("ensemble.py", "members.tolist()",
                    "(1.08 * members - 0.08 * members.mean(0)).tolist()")
    assert check(*options, script=wider).code == 1
    assert check(*options, "--slack", 0.1, script=wider).code == 0
    assert check("ensemble", "--kind", "stochastic", "--slack", 0.1, script="").refused("--slack")


@pytest.mark.parametrize("old, new, code, says", [
    ("np.bincount(row, minlength=n)", "row", 1, "not the indices"),
    ("np.bincount(row, minlength=n)", "(n * np.array(request['weights']))", 1, "a whole number"),
    ("minlength=n)", "minlength=n).astype(np.uint8)", 1, "400 particles"),
    ("for row in parents", "for row in parents[1:]", 2, "each of the repeats")])
def test_counts_must_be_counts(old, new, code, says):
    run = check("resampler", "--draws", 8000, script=example("resampler.py", old, new))
    assert run.code == code and says in run.out + run.err, run


def test_points_that_are_integers_stay_so_in_a_replay():
    Path("subject.py").write_text(
        "import sys\nfor line in sys.stdin:\n"
        "    print('{\"distance\": %d}' % (0 if '[[0],[1]]' in line else 2), flush=True)")
    request = {"op": "distance", "p": 1, "a": {"points": [[0], [1]], "weights": [0.5, 0.5]},
               "b": {"points": [[2], [3]], "weights": [0.5, 0.5]}}
    case = {"format": 2, "check": "distance", "feature": "f", "request": request, "seed": 1,
            "alpha": 1e-6, "draws": 100, "tolerance": 1e-6, "strict": False}
    for tags, code in [(["integers"], 1), ([], 0)]:
        Path("case.json").write_text(json.dumps(case | {"tags": tags}))
        assert replay("distance").code == code


def test_the_reference_filter_takes_controls():
    Path("model.json").write_text(json.dumps(dict.fromkeys(["cov", *"FQHRB"], 1) | {"mean": 0}))
    Path("data.csv").write_text("u,y\n1,1\n1,2\n")
    run = bayescheck("filter", "model.json", "data.csv", "--controls", "u", "--smooth", "--json")
    assert np.ravel(run.json["smoothed_means"]) == pytest.approx([1, 2])

    # With no data, the mean of a car is the sum of its pushes.
    Path("model.json").write_text(json.dumps(CAR | {"B": [[0, 0], [0, 0], [1, 0], [0.5, 2]]}))
    Path("data.csv").write_text("east,ax,north,ay\nNA,1,NA,3\nNA,-2,NA,1\n")
    run = bayescheck("filter", "model.json", "data.csv", "--controls", "ax,ay", "--json")
    assert run.json["means"] == [[1, 0.5, 2, 7], [3, 7.5, 0, 8]], run
    assert bayescheck("filter", "model.json", "data.csv").refused("B has 2 columns")
    Path("data.csv").write_text("east,ax,north,ay\n1,1,2,3\n2,,3,1\n")
    assert bayescheck("filter", "model.json", "data.csv", "--controls", "ax,ay").refused(
        "line 3", "every step needs its control")
