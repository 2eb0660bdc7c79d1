from operator import itemgetter

import pytest

from conftest import Run, bayescheck, fixture_suite, shard, without_times


def values(*arguments):
    return fixture_suite(*arguments, "--json").json["claims"][0]["values"]


def test_prints_the_six_published_figures():
    run = bayescheck("verify", "Darcy.PublishedFigures")
    assert run.code == 0 and run.err == ""
    for figure in ("7.0867", "0.9153", "1.4565", "0.2411", "2.05e5", "0.676"):
        assert f" {figure}\n" in run.out


def test_json_has_the_documented_keys():
    result = bayescheck("verify", "Darcy.PublishedFigures", "--json").json
    (claim,) = result["claims"]
    assert (result["seed"], result["false_alarm"]) == (1, 0)
    assert (claim["kind"], claim["evidence"], claim["verdict"]) == ("property", "exact", "pass")
    assert claim["values"]["stability_constant"] == pytest.approx(7.0866710828, abs=1e-10)


def test_list_runs_nothing_and_honours_the_pattern():
    claims = fixture_suite("Green.*:*.Nan-*.Golden:*Text", "--list", "--json").json["claims"]
    assert [claim["id"] for claim in claims] == ["Green.Statistical", "Green.Experiment", "Red.Nan"]
    assert all("verdict" not in claim for claim in claims)
    assert "Normal draws." in fixture_suite("--list").out


@pytest.mark.parametrize("arguments, message", [
    (["verify", "Darcy"], 'no claim matches "Darcy"'),
    (["verify", "--seed", "-1"], "--seed"),
    (["verify", "--seed", "1.5"], 'but is "1.5"'),
    (["verify", "--effort", "huge"], "huge"),
    (["verify", "--jobs", "1.5"], "--jobs must be a whole number"),
    (["verify", "--jobs", "two"], "--jobs must be a number"),
    (["verify", "--list", "--junit", "a.xml"], "excludes"),
    (["verify", "--report", ""], "must not be empty"),
    (["verify", "Holder.*", "--junit", "/dev/null/a.xml"], "/dev/null/a.xml: cannot be written"),
    (["frobnicate"], "frobnicate"),
    ([], "name a command"),
])
def test_bad_usage_names_its_cause(arguments, message):
    assert bayescheck(*arguments).refused(message)


@pytest.mark.parametrize("command", [[], ["verify"], ["merge"]])
def test_help_has_an_example(command):
    run = bayescheck(*command, "--help")
    assert run.code == 0 and "Example:" in run.out


def test_figures_depend_on_seed_and_name_alone():
    whole = fixture_suite("Green.*", "--seed", 5, "--json").json
    again = fixture_suite("Green.*", "--seed", 5, "--json", env={"GTEST_SHUFFLE": "1"}).json
    assert without_times(whole) == without_times(again)
    assert values("Green.Statistical", "--seed", 5) == whole["claims"][1]["values"]
    assert values("Green.Statistical", "--seed", 6) != whole["claims"][1]["values"]


def test_a_random_seed_is_reported_and_replays():
    result = fixture_suite("Green.Statistical", "--seed", "random", "--json").json
    assert values("Green.Statistical", "--seed", result["seed"]) == result["claims"][0]["values"]


def test_effort_scales_the_draws():
    draws = [values("Green.Statistical", "--effort", effort)["draws"]
             for effort in ("quick", "standard", "thorough")]
    assert draws == [100, 1000, 10000]


def test_an_experiment_is_pinned_and_skipped_when_quick():
    assert values("Green.Experiment", "--seed", 5) == values("Green.Experiment", "--seed", 6)
    run = fixture_suite("Green.Experiment", "--effort", "quick")
    assert run.code == 3 and "1 skipped" in run.out


def test_a_filtered_run_gets_only_its_share_of_the_budget():
    spent = fixture_suite("Green.Statistical", "--json").json["false_alarm"]
    assert 0.98e-6 / 3 < spent <= 1e-6 / 3


@pytest.mark.parametrize("claim, messages", [
    ("Real", ["smallest failing case: x = 1\n"]),
    ("Covariance", ["C = [[1, 1], [1, 2]]"]),
    ("Measure", ["μ = {points [0, 0], weights [0.5, 0.5]}"]),
    ("AllDigits", ["thrown inside", "M = [[0.30000000000000004, 0.30000000000000004]]"]),
    ("Nan", [": close", ": matrix", "entry [1, 0]", ": at most", ": at least"]),
    ("Slope", ["the slope settles at 2"]),
    ("Throws", ["thrown outside", "p = 2"]),
    ("AssertsNothing", ["the claim asserts nothing"]),
    ("Overspends", ["the false-alarm budget is overspent"]),
    ("TestsWhileShrinking", ["cannot be used inside for_all"]),
    ("UndeclaredTest", ["declares Evidence::statistical"]),
    ("UndeclaredGolden", ["does not declare the golden file squares.json"]),
])
def test_a_failure_says_why(claim, messages):
    run = fixture_suite(f"Red.{claim}")
    assert run.code == 1
    assert [message for message in messages if message not in run.out] == []


def test_a_check_after_a_loop_is_not_blamed_on_its_last_row():
    inside, after = fixture_suite("Green.Golden", "--json").json["claims"][0]["checks"]
    assert "squares.json, row" in inside["where"] and after["where"] == ""


def test_a_claim_that_crashes_fails_alone():
    green, red = fixture_suite("Green.Golden:Red.Crashes", "--json").json["claims"]
    assert green["verdict"] == "pass" and "ended with signal 9" in red["failures"][0]


def test_a_claim_that_loops_fails_at_its_time_limit():
    (red,) = fixture_suite("Red.Loops", "--timeout", 1, "--json", env={"LOOP": "1"}).json["claims"]
    assert "time limit of 1 s" in red["failures"][0] and "--timeout 1" in red["replay"]


def test_the_others_go_on_after_a_time_limit():
    red, green = sorted(fixture_suite("Red.Loops:Green.Golden", "--jobs", 1, "--json",
                                      env={"ALARM": "1"}).json["claims"], key=itemgetter("verdict"))
    assert "time limit of 120 s" in red["failures"][0] and green["verdict"] == "pass"


def test_figures_do_not_depend_on_the_number_of_jobs():
    one, three = (fixture_suite("-Red.*", "--jobs", jobs, "--json").json for jobs in (1, 3))
    assert without_times(one) == without_times(three) and len(one["claims"]) == 4


def test_figures_do_not_depend_on_the_threads_of_blas():
    one, two = (bayescheck("verify", "Kalman.Units*:Kalman.Matches*", "--effort", "quick", "--json",
                           env={"OPENBLAS_NUM_THREADS": count}).json for count in "12")
    assert without_times(one) == without_times(two)


def test_the_replay_command_repeats_the_failure():
    claims = fixture_suite("Red.*", "--seed", 77, "--effort", "quick", "--json").json["claims"]
    replayed = Run("sh", "-c", claims[0]["replay"] + " --json")
    assert replayed.code == 1
    assert replayed.json["claims"][0]["failures"] == claims[0]["failures"]


def test_googletest_variables_cannot_hide_a_failure():
    assert fixture_suite("Red.Real", env={"GTEST_FILTER": "None", "GTEST_REPEAT": "0"}).code == 1
    assert fixture_suite("Red.Real", env={"GTEST_LIST_TESTS": "1"}).code == 1


@pytest.mark.parametrize("env", [shard(2, 2), shard("x", 2), {"GTEST_SHARD_INDEX": "0"}])
def test_bad_shard_variables_are_refused(env):
    assert fixture_suite("Green.*", env=env).refused("GTEST_SHARD_INDEX")
