"""The Python client."""

import os
import shutil
import signal
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pytest

from conftest import FIXTURE, PROGRAM, ROOT, Run, example, wait_until

CLIENT = str(ROOT / "lib/python")
sys.path.insert(0, CLIENT)
import bayescheck  # noqa: E402


@pytest.fixture(autouse=True)
def finds_the_program(monkeypatch):
    monkeypatch.setenv("BAYESCHECK", str(FIXTURE))


def refused(pattern, error=AssertionError):
    return pytest.raises(error, match=pattern)


def simulate(rng):
    x = rng.normal(size=2)
    return {"x": x}, x + rng.normal(size=2)


def loglik(params, y):
    return -np.sum((y - params["x"])**2) / 2


def posterior(y, rng, size=(), sd=0.5**0.5):
    return {"x": y / 2 + sd * rng.normal(size=(*size, 2))}


def test_a_kernel_may_work_in_place():
    def step(params, y, rng):
        params["x"][:] = posterior(y, rng)["x"]
        return params

    assert bayescheck.check_model(simulate, step, loglik, draws=5000, jobs=2)["draws"] >= 4000


def test_the_prior_is_named_if_it_is_given():
    def step(params, y, rng):  # the prior counts twice
        x = params["x"] + rng.normal(size=2)
        gain = loglik({"x": x}, y) - loglik(params, y) - x @ x + params["x"] @ params["x"]
        return {"x": x} if np.log(rng.random()) < gain else params

    with refused(r"(?s)^fail: .*prior\^.*\nwrong: .*\n  expected "):
        bayescheck.check_model(simulate, step, loglik, lambda p: -p["x"] @ p["x"] / 2)


def test_calibration_of_chains_and_of_a_gaussian():
    bayescheck.check_calibration(simulate, lambda y, rng: posterior(y, rng, [20]), loglik)
    bayescheck.check_calibration(simulate, lambda y, rng: (y / 2, np.eye(2) / 2), draws=700)
    with refused("too narrow"):
        bayescheck.check_calibration(simulate, lambda y, rng: posterior(y, rng, [20], 0.4), loglik)
    with refused("too wide"):
        bayescheck.check_calibration(simulate, lambda y, rng: (y / 2, 2 * np.eye(2)))


def test_a_label_may_index_an_array_and_a_chain_may_hold_more():
    means = np.array([-1, 1])

    def simulate(rng):
        label = rng.integers(2)
        return {"label": label}, rng.normal(means[label])

    def fit(y, rng):
        return {"label": rng.binomial(1, 1 / (1 + np.exp(-2 * y)), 20), "tree_depth": np.ones(7)}

    bayescheck.check_calibration(simulate, fit, lambda p, y: -(y - means[p["label"]])**2 / 2)


@pytest.mark.parametrize("check, functions, message", [
    ("model", [simulate, lambda p, y, rng: None, loglik], "step must give a dict"),
    ("model", [lambda rng: {"x": 1}, None, loglik], r"simulate must return \(params, data\)"),
    ("model", [lambda rng: (1.0, 2.0), None, loglik], "simulate must give a dict"),
    ("model", [lambda rng: ({"x": [0] * rng.integers(1, 3)}, 0), lambda p, y, rng: p,
               lambda p, y: 0], "have changed"),
    ("calibration", [simulate, lambda y, rng: posterior(y, rng, [20])], "needs loglik"),
    ("calibration", [simulate, lambda y, rng: {"x": np.ones((2, 20))}, loglik], r"\('draws', 2\)"),
    ("calibration", [lambda rng: ({"a": 1, "b": 2}, 0), lambda y, rng: {"a": [1], "b": [1, 2]},
                     lambda p, y: 0], "as many draws"),
    ("sampler", [lambda problem, rng: None], "must return states"),
    ("sampler", [lambda problem, rng: problem.sigma], "no sigma, but only op, "),
    ("filter", [lambda problem, rng: [problem.mean]], "must return means and covs"),
    ("resampler", [lambda problem, rng: np.arange(1, 5)], "integers from 0 to 3")])
def test_a_mistake_in_the_adapter_is_named(check, functions, message):
    with refused(message, (TypeError, ValueError, AttributeError)):
        getattr(bayescheck, "check_" + check)(*functions)


def metropolis(problem, rng, propose, log_density):
    x = problem.starts
    for _ in range(problem.steps):
        y = propose(x, rng.normal(size=x.shape) @ np.linalg.cholesky(problem.cov).T)
        x = np.where((np.log(rng.random(len(x))) < log_density(y) - log_density(x))[:, None], y, x)
    return x


def test_a_samplers_density_and_gradient_are_right_for_every_problem():
    keys = set()

    def walk(problem, rng):
        keys.add(problem.key)
        assert problem.log_density(problem.starts[0]) == pytest.approx(
            problem.log_density(problem["starts"])[0])
        states = metropolis(problem, rng, lambda x, z: x + problem.beta * z, problem.log_density)
        return {"states": states, "gradients": problem.gradient(problem.starts)}

    result = bayescheck.check_sampler(walk, with_=["bounds", "modes"], skip="long-run")
    assert "gradients" in result["cases"][0]["note"]
    assert 15 <= len(keys) <= len(result["cases"])


def test_its_potential_is_that_of_pcn():
    def pcn(problem, rng, power=1):
        def propose(x, z):
            return problem.mean + (1 - problem.beta**2)**0.5 * (x - problem.mean) + problem.beta * z
        return metropolis(problem, rng, propose, lambda x: -power * problem.potential(x))

    bayescheck.check_sampler(pcn, pcn=True, with_="bounds", skip="large", reversible=False)
    with refused("the likelihood counts twice"):
        bayescheck.check_sampler(lambda problem, rng: pcn(problem, rng, 2))


def kalman(problem, rng):
    m, p, means, covs = problem.mean, problem.cov, [], []
    for step in problem.steps:
        m, p = step.F @ m, step.F @ p @ step.F.T + step.Q
        if step.y is not None:
            seen = ~np.isnan(step.y)
            h = step.H[seen]
            gain = np.linalg.solve(h @ p @ h.T + step.R[seen][:, seen], h @ p).T
            m, p = m + gain @ (step.y[seen] - h @ m), p - gain @ h @ p
        means.append(m)
        covs.append(p)
    return means, covs


def test_filters():
    bayescheck.check_filter(kalman, with_="partial-gaps")
    bayescheck.check_filter(kalman, model={"mean": [0], "cov": np.eye(1), "F": 1, "Q": 1, "H": 1,
                                           "R": np.float64(4)})
    with refused("^fail: .*tanh"):
        bayescheck.check_extended(kalman)


def test_an_ensemble_a_resampler_and_draws():
    def update(problem, rng):
        x, h = problem.members, problem.H
        p = np.atleast_2d(np.cov(x.T))
        noise = rng.normal(size=(len(x), len(h))) @ np.linalg.cholesky(problem.R).T
        return x + (problem.y + noise - x @ h.T) @ np.linalg.solve(h @ p @ h.T + problem.R, h @ p)

    def resample(problem, rng, power=1):
        problem.weights **= power  # which must not reach the next repeat
        n = len(problem.weights)
        return rng.choice(n, n, p=problem.weights / problem.weights.sum())

    bayescheck.check_ensemble(update, kind="stochastic")
    bayescheck.check_resampler(resample)
    with refused("^fail: .*copies"):
        bayescheck.check_resampler(lambda problem, rng: resample(problem, rng, 2))
    x, y = np.random.default_rng(1).normal(size=(2, 3000, 2))
    bayescheck.check_draws(x, y)
    with refused(r'(?s)^fail: .*variance of a, "b"\[1\]'):
        bayescheck.check_draws({'a, "b"': x}, {'a, "b"': y * [1, 2]})


def on_a_line(problem, rng):
    if problem.a.points.shape[1] > 1:
        raise bayescheck.Unsupported("only on a line")
    sides = [(side.points[order, 0], np.cumsum(side.weights[order]))
             for side in (problem.a, problem.b) for order in [np.argsort(side.points[:, 0])]]
    cuts = np.sort(np.concatenate([[0], sides[0][1], sides[1][1]]))
    middles = (cuts[1:] + cuts[:-1]) / 2
    x, y = (points[np.searchsorted(sums[:-1], middles)] for points, sums in sides)
    return (np.diff(cuts) @ np.abs(x - y).astype(float)**problem.p)**(1 / problem.p)


def test_unsupported_is_no_pass_until_it_is_declared():
    with refused(r'^inconclusive: .*only on a line.* skip="multivariate"$'):
        bayescheck.check_distance(on_a_line)
    bayescheck.check_distance(on_a_line, skip=["multivariate"])


def test_a_late_reply_is_not_taken_for_the_next():
    def dawdle(problem, rng):
        if problem.steps >= 100 and not Path("clock").exists():
            before = set(processes_in(os.getcwd()))
            Path("clock").write_text(" " * 6000)
            wait_until(lambda: set(processes_in(os.getcwd())) - before)  # a new relay
        return metropolis(problem, rng, lambda x, z: x + problem.beta * z, problem.log_density)

    cases = bayescheck.check_sampler(dawdle, timeout=4)["cases"]
    assert [case["verdict"] for case in cases[-3:]] == ["skip", "pass", "skip"]  # the last freezes


def test_the_users_exception_comes_through_with_its_traceback():
    def step(params, y, rng):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        bayescheck.check_model(simulate, step, loglik)
    assert traceback.extract_tb(raised.tb)[-1].line == "return 1 / 0"


def test_an_ill_conditioned_problem_excuses_an_exception_unless_the_check_is_strict():
    def fragile(problem, rng):
        np.linalg.cholesky(problem.steps[0].Q)
        return kalman(problem, rng)

    assert "lost digits" in bayescheck.check_filter(fragile)["summary"]
    with refused("positive definite", np.linalg.LinAlgError):
        bayescheck.check_filter(fragile, strict=True)


@pytest.mark.parametrize("options, message", [
    ({"colour": "red"}, "^no verdict: .*--colour"), ({"alpha": -1}, "--alpha must be"),
    ({"list": True}, "^no verdict"), ({"help": True}, "^no verdict"),
    ({"seconds": 0.001}, "^inconclusive: .*clock")])
def test_nothing_but_a_pass_returns(options, message, monkeypatch):
    monkeypatch.setenv("BAYESCHECK", str(PROGRAM))  # whose clock runs
    with refused(message):
        bayescheck.check_filter(kalman, **options)


def test_a_pass_that_cannot_be_written_is_no_pass():
    def spoil(problem, rng):
        if Path("junit.xml").is_file():
            Path("junit.xml").unlink()
        Path("junit.xml").mkdir(exist_ok=True)
        return kalman(problem, rng)

    with refused("^no verdict: .*junit.xml"):
        bayescheck.check_filter(spoil, junit="junit.xml")


def test_a_failure_gives_its_random_seed():
    with refused(r"\nseed=\d+ repeats this run"):
        bayescheck.check_distance(lambda problem, rng: 0, seed="random")


def test_a_case_is_saved_only_on_request_and_replays():
    def wrong(problem, rng):
        return np.array(kalman(problem, rng)[0]) + 1, kalman(problem, rng)[1]

    for options, files in [({}, []), ({"case": Path("a case")}, ["a case"])]:
        with refused("^fail"):
            bayescheck.check_filter(wrong, **options)
        assert os.listdir() == files
    with refused("^fail"):
        bayescheck.check_filter(wrong, replay="a case")
    assert len(bayescheck.check_filter(kalman, replay="a case")["cases"]) == 1


@pytest.mark.parametrize("script, message", [
    (None, "is not found"), ("echo bayescheck 0.1.0", "gives 'bayescheck 0.1.0'"),
    ("echo libfmt is missing >&2", "gives 'libfmt is missing'")])
def test_a_missing_or_other_program_says_how_to_get_one(script, message, monkeypatch):
    monkeypatch.setenv("BAYESCHECK", "./other")
    if script:
        Path("other").write_text(f"#!/bin/sh\n{script}\n")
        Path("other").chmod(0o755)
    with refused(f"{message}.*run build", RuntimeError):
        bayescheck.check_filter(kalman)


def processes_in(folder):
    return [path for path in Path("/proc").glob("[0-9]*/cwd") if os.path.realpath(path) == folder]


@pytest.mark.parametrize("send, number", [(os.kill, signal.SIGINT), (os.killpg, signal.SIGINT),
                                          (os.kill, signal.SIGKILL)])
def test_an_interrupt_leaves_no_process(send, number):
    Path("inside").mkdir()
    folder = os.path.realpath("inside")
    script = """import bayescheck, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
bayescheck.check_filter(lambda problem, rng: (print(flush=True), time.sleep(1000)))"""
    with subprocess.Popen([sys.executable, "-Bc", script], cwd=folder, stdout=subprocess.PIPE,
                          env=os.environ | {"PYTHONPATH": CLIENT, "TMPDIR": folder},
                          start_new_session=True) as user:
        user.stdout.readline()
        assert len(processes_in(folder)) == 4  # with the program, its warden and the relay
        send(user.pid, number)
        user.wait(600)  # its clock stands still, so the program never times out by itself
    if number == signal.SIGKILL:
        wait_until(lambda: not processes_in(folder))
    assert user.returncode == -number and processes_in(folder) == []
    assert number == signal.SIGKILL or os.listdir(folder) == []


def pip_install(source):
    """NumPy, pytest and setuptools are the system's, so that this needs no network."""
    shutil.copytree(CLIENT, "checkout/lib/python")
    git = ["git", "-C", "checkout", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in ([*git, "init"], [*git, "add", "."], [*git, "commit", "-m", "all"],
                    [sys.executable, "-m", "venv", "--system-site-packages", "venv"],
                    ["venv/bin/pip", "install", "--no-index", "--no-build-isolation", source]):
        run = Run(*command)
        assert run.code == 0, run


def test_pip_installs_it_from_git_with_its_types():
    pip_install(f"git+file://{Path.cwd()}/checkout#subdirectory=lib/python")
    assert list(Path("venv").glob("lib/*/site-packages/bayescheck/py.typed"))


def test_the_manuals_test_tells_right_from_wrong():
    pip_install("checkout/lib/python")
    Path("test_right.py").write_text(example("test_counts.py"))
    Path("test_wrong.py").write_text(example("test_counts.py", " + log_jacobian"))
    run = Run("venv/bin/python", "-m", "pytest", "test_right.py", "test_wrong.py")
    assert "1 failed, 1 passed" in run.out and "lacks the Jacobian" in run.out, run
    assert "program.py" not in run.out
