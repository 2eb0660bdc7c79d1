from pathlib import Path

import numpy as np
import pytest

from conftest import bayescheck


def test_draws():
    rng = np.random.RandomState(1)
    for name, scale, count in [("a", 1, 20_000), ("b", 1, 15_000), ("wide", 1.1, 20_000),
                               ("few", 1, 20)]:
        draws = scale * rng.standard_normal((count, 2))
        np.savetxt(name, draws[np.argsort(draws[:, 0])], header="x loglik")
    passed = bayescheck("check", "draws", "a", "b")
    assert passed.code == 0
    assert "cannot see rare outliers, or a kernel that never moves" in passed.out
    failed = bayescheck("check", "draws", "a", "wide", "--json")
    assert failed.code == 1 and failed.json["findings"][0]["check"].startswith("the variance of")
    assert bayescheck("check", "draws", "a", "few").code == 3
    Path("weighted").write_text("x,weight\n1,1\n2,3\n")
    assert bayescheck("check", "draws", "weighted", "weighted").refused("unequal weights")
    assert bayescheck("check", "draws", "a", "b", "--junit", "b").refused("would be overwritten")


def test_draws_must_be_independent():
    noise = np.random.RandomState(1).standard_normal((2, 6400))
    np.savetxt("a", noise[0])
    for name, lag in [("chain", 1), ("walkers", 32)]:
        chain = noise[1].copy()
        for t in range(lag, len(chain)):
            chain[t] = 0.6 * chain[t - lag] + 0.8 * chain[t]
        np.savetxt(name, chain)
        assert bayescheck("check", "draws", "a", name).refused(f"{lag} rows earlier", name)
    assert bayescheck("check", "draws", "a", "chain", "--independent").code == 0
    np.savetxt("part", np.sort(noise[0, :3000]))
    for copy in ("a", "part"):
        assert bayescheck("check", "draws", "a", copy).refused("the same draws")
    for name, draws in zip("cd", noise):
        np.savetxt(name, draws > 1)
    assert bayescheck("check", "draws", "c", "d").code == 0
    assert bayescheck("check", "draws", "c", "c").refused("the same draws")


def test_rare_events_do_not_look_like_a_chain_but_antithetic_draws_do():
    rng = np.random.RandomState(1)
    for name in "ab":
        np.savetxt(name, rng.rand(3000, 3) < [0.003, 0.02, 0.05])
    assert bayescheck("check", "draws", "a", "b").code == 0
    np.savetxt("b", np.kron(rng.randn(1500, 3), [[1], [-1]]))
    assert bayescheck("check", "draws", "a", "b").refused("needs independent draws")


def test_the_names_of_columns_change_no_verdict_and_stay_text():
    draws = np.random.RandomState(1).uniform(size=(2, 5000))

    def check(name, shift, *options):
        np.savetxt("a", draws[0], header=name, comments="")
        np.savetxt("b", draws[1] + shift, header=name, comments="")
        return bayescheck("check", "draws", "a", "b", *options)

    assert check("variance", 0, "--json").json["summary"] == check("x", 0, "--json").json["summary"]
    assert check("log_lik", 1, "--report", ".").code == 1
    assert "<sub>" not in Path("index.html").read_text()


def finding(exact, moved):
    for name, draws in (("a", exact), ("b", moved)):
        np.savetxt(name, draws, header=" ".join(f"c{k + 1}" for k in range(draws.shape[1])),
                   comments="")
    run = bayescheck("check", "draws", "a", "b", "--json")
    assert run.code == 1, run
    return [run.json["findings"][0][key] for key in ("check", "expected", "observed")]


@pytest.mark.parametrize("columns", [10, 300])
def test_any_two_columns_are_paired(columns):
    exact, moved = np.random.RandomState(1).standard_normal((2, 1000, columns))
    moved[:, -1] = moved[:, 0]
    assert finding(exact, moved) == [f"the rank correlation of c1 and c{columns}",
                                     pytest.approx(0, abs=0.15), pytest.approx(1, abs=0.15)]
    moved[:, -1] *= np.sign(moved[:, 1])
    assert finding(exact, moved)[0].endswith(f"their medians of c1 and c{columns}")


def test_a_failure_is_in_the_units_of_its_column():
    rng = np.random.RandomState(1)
    exact, moved = 1000 + 10 * rng.standard_normal((2, 5000, 1))
    assert finding(exact, moved + 3) == [
        "the mean of c1", pytest.approx(1000, abs=0.7), pytest.approx(1003, abs=0.7)]
    assert finding(exact, 1000 + 2 * (moved - 1000)) == [
        "the variance of c1", pytest.approx(100, rel=0.1), pytest.approx(400, rel=0.1)]

    exact, moved = 1000 + 10 * rng.standard_cauchy((2, 5000, 1))
    name, *quantiles = finding(exact, moved + 5)
    level = float(name.removeprefix("the ").removesuffix("% quantile of c1")) / 100
    right = 1000 + 10 * np.tan(np.pi * (level - 0.5))
    assert quantiles == pytest.approx([right, right + 5], abs=1.5)


def test_a_pass_excludes_half_an_sd():
    for count, code in ((600, 3), (1000, 0)):
        for name, draws in zip("ab", np.random.RandomState(1).standard_normal((2, count))):
            np.savetxt(name, draws)
        assert bayescheck("check", "draws", "a", "b").code == code


def test_a_few_wild_outliers_are_no_pass_unless_the_law_has_them():
    rng = np.random.RandomState(1)
    exact, moved = rng.standard_normal((2, 2000))
    moved[:10] = 1e6
    for name, draws in dict(a=exact, b=moved, c=rng.standard_cauchy(2000),
                            d=[1e6, *rng.standard_cauchy(1999)]).items():
        np.savetxt(name, rng.permutation(draws))
    run = bayescheck("check", "draws", "a", "b")
    assert run.code == 3 and "outliers" in run.out
    assert bayescheck("check", "draws", "c", "d").code == 0
