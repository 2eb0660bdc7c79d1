"""Loops over generated cases, on tests/fixture/loops.cpp and inequalities.cpp."""

import math
import sys
from pathlib import Path

import pytest

from conftest import BUILD, ROOT, Run, without_times

sys.path.append(str(ROOT / "tests/studies"))
import searches  # noqa: E402


def verify(*arguments, **options):
    return Run(BUILD / "tests/inequalities", "verify", *arguments, **options)


def passed(name, *options):
    (claim,) = verify(f"Green.{name}", "--json", *options).json["claims"]
    assert claim["verdict"] == "pass", claim["failures"]
    return claim


def test_the_search_breaks_the_twins_and_no_true_inequality():
    results = searches.results(2)
    failures = {name: sum(failed for failed, _ in runs) for name, runs in results.items()}
    twins = [count for name, count in failures.items() if name.startswith("Twin")]
    assert len(twins) >= 8 and sum(twins) >= 0.8 * 2 * len(twins)
    assert sum(failures.values()) == sum(twins)


def test_as_many_random_cases_miss_most_twins():
    run = verify("Twin.*-*Jensen*:*Loewner*", "--json", env={"NO_SEARCH": "1"})
    assert run.code == 0 and all("searched" not in claim for claim in run.json["claims"])


def test_a_seed_gives_one_result_whatever_the_jobs():
    one, three = (verify("*.Pinsker:*.Cantelli", "--json", "--jobs", jobs).json for jobs in (1, 3))
    assert without_times(one) == without_times(three)
    assert all(claim["searched"] <= 2000 for claim in one["claims"])


def test_a_case_that_misses_its_hypothesis_is_replaced():
    claim = passed("Hypothesis")
    assert claim["cases"] == 100 and 40 < claim["discarded"] < 200
    assert f"100 cases, {claim['discarded']} discarded" in verify("Green.Hypothesis").out


def test_a_counterexample_is_shrunk_recorded_and_pinned():
    claim = passed("Counterexample")
    assert claim["counterexamples"][0] == "x² ≤ x fails at x = -1"
    assert claim["values"] == {"x² ≤ x": 2, "it is flat": pytest.approx(math.e - 1.5)}
    assert [plot["curves"][0]["x"] for plot in claim["plots"]] == [[-1]]
    other = passed("Counterexample", "--seed", 9, "--effort", "thorough")
    assert all(other[key] == claim[key] for key in ("cases", "values", "checks"))


def test_each_inequality_has_its_own_worst_case():
    claim = passed("Sharpness")
    assert claim["values"] == pytest.approx({"largest_ratio": 0.5, "largest_ratio: negative": 0.25,
                                             "sin x: share used of b": 0.25}, abs=1e-4)
    worst = {check["label"]: float(check["where"][4:]) for check in claim["checks"]}
    assert worst == pytest.approx({"sin x": math.pi / 2, "sin x: share used of b": math.pi / 2,
                                   "cos": 1.1, "negative": 0.7}, abs=0.01)
    assert [plot["curves"][0]["x"] for plot in claim["plots"]] == [[worst["sin x"]]]


def test_infinity_is_a_value():
    passed("Infinity", "--report", ".")
    assert "<td>infinite</td>" in Path("index.html").read_text()
    checks = verify("Red.Infinities", "--json").json["claims"][0]["checks"]
    assert [check["passed"] for check in checks] == [False] * 7


def test_only_inequalities_of_real_numbers_are_searched():
    claim = passed("NoSearch")
    assert claim["cases"] == 30 and "searched" not in claim


def test_a_rate_from_replicates():
    passed("Rate")
    assert verify("Green.Rate", env={"WRONG": "1"}).code == 1


@pytest.mark.parametrize("claim, messages", [
    ("OwnGenerator", ["smallest failing case: x = [0.12"]),
    ("AllReturnEarly", ["loops.cpp:", "no case of this loop asserts anything"]),
    ("OnlyGoogleTest", ["no case of this loop asserts anything"]),
    ("RareHypothesis", ["assume leaves too few cases"]),
    ("SwallowedHypothesis", ["0 of the 10"]),
    ("HypothesisOutsideALoop", ["assume can be used only inside for_all"]),
    ("Overflows", ["infinite in every case"]),
    ("LacksASlack", ["needs a slack", "x = 2\n"]),
    ("FailsOnce", ["not when it was run again"]),
    ("RateOfAnExactClaim", ["Evidence::experiment"]),
    ("NoCounterexample", [f"no counterexample to {what} is found"
                          for what in ("a truth", "a NaN", "an exception", "a bad slack",
                                       "rounding")]),
])
def test_a_loop_that_shows_nothing_or_fails_says_why(claim, messages):
    run = verify(f"Red.{claim}")
    assert run.code == 1
    assert [message for message in messages if message not in run.out] == []
