import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from conftest import BUILD, FIXTURE, ROOT, Run, bayescheck, check, example, replying, wait_until


@pytest.mark.parametrize("arguments, name", [
    (["sampler", "--pcn", "--with", "bounds,modes", "--draws", 30_000], "sampler.py"),
    (["filter"], "filter.py"), (["extended"], "filter.py"),
    (["ensemble", "--kind", "stochastic"], "ensemble.py")])
def test_the_examples_pass_and_say_what_that_excludes(arguments, name):
    run = check(*arguments, "--json", script=example(name))
    assert run.code == 0 and "excludes" in run.json["summary"]
    assert not any(finding["fails"] for finding in run.json["findings"])


def test_lost_digits_fail_only_when_strict():
    command = ["--skip", "multivariate", "--", BUILD / "tests/line_distance"]
    lenient = bayescheck("check", "distance", *command)
    assert lenient.code == 0 and "light, distant atom is lost" in lenient.out
    assert "skip  5,000 points a side: set aside as multivariate" in lenient.out
    assert bayescheck("check", "distance", "--strict", *command).code == 1


@pytest.mark.parametrize("arguments, name, old, new, diagnosis", [
    (["sampler", "--with", "bounds", "--powers", "0.5", "--skip", "large,tanh"], "sampler.py",
     "axis=1) / 2", "axis=1)", "the likelihood counts twice"),
    (["filter"], "filter.py", "@ p @ (f * slopes).T", "@ p @ (f * slopes)", "not symmetric"),
    (["ensemble", "--kind", "stochastic"], "ensemble.py", "x.T)", "x.T, ddof=0)", "divided by N")])
def test_a_fault_is_named_saved_and_replayed(arguments, name, old, new, diagnosis):
    run = check(*arguments, "--json", "--junit", "junit.xml", "--report", "out",
                script=example(name, old, new))
    finding = run.json["findings"][0]
    assert run.code == 1 and diagnosis in finding["diagnosis"] and "op" in finding["request"]
    assert diagnosis in Path("out/index.html").read_text()

    command = ElementTree.parse("junit.xml").find(".//failure").text.split("replay: ")[1]
    again = Run("sh", "-c", command.replace(" -- ", " --json -- "))
    assert again.code == 1 and len(again.json["cases"]) == 1
    assert again.json["findings"][0]["observed"] == finding["observed"]
    assert check(arguments[0], "--replay", run.json["case_file"], "--draws", 100_000,
                 script=example(name)).code == 0


def test_a_stored_case_of_format_1_and_a_bare_request_replay():
    stored = ROOT / "tests/stored/case-1.json"
    Path("request.json").write_text(json.dumps(json.loads(stored.read_text())["request"]))
    for file in (stored, "request.json"):
        assert check("distance", "--replay", file, script=replying('{"distance": 0.75}')).code == 0
        assert check("distance", "--replay", file, script=replying('{"distance": 0.25}')).code == 1
    assert check("filter", "--replay", stored, script="").refused("is distance, but this is check")
    assert check("filter", "--replay", "request.json", script="").refused("another kind of check")


@pytest.mark.parametrize("name", ["sampler", "filter", "ensemble"])
def test_a_case_of_format_1_keeps_all_that_it_holds(name):
    stored = ROOT / f"tests/stored/case-1-{name}.json"
    old = json.loads(stored.read_text())
    reply = dict(sampler="states=[[0]] * len(r['starts'])", filter="means=0, covs=0",
                 ensemble="members=r['members']")[name]
    nonsense = "import json, sys\nfor line in sys.stdin:\n    r = json.loads(line)\n" \
        f"    print(json.dumps(dict({reply})), flush=True)"
    assert check(name, "--replay", stored, "--case", "new.json", script=nonsense).code == 1
    new = json.loads(Path("new.json").read_text())
    assert new.pop("tags") == ["ill-conditioned"] * old["ill_conditioned"]
    assert new.pop("kind", None) == ("square-root" if old["square_root"] else None)
    assert new.pop("slack", 0.02) == 0.02
    if name == "sampler":  # a replay draws these anew
        old["request"] |= {key: new["request"][key] for key in ("seed", "starts")}
    assert new == {key: old[key] for key in new} | {"format": 2}


@pytest.mark.parametrize("name, place, value, message", [
    ("sampler", ["beta"], 0, '"beta": must be in (0, 1]'),
    ("sampler", ["steps"], 10**6, '"steps": must be from 1 to 10000'),
    ("sampler", ["steps"], 2**63, '"steps": must be smaller'),
    ("sampler", ["link"], "exp", '"link": must be one of identity, tanh'),
    ("sampler", ["bounds"], [0], '"bounds": is an unknown key'),
    ("sampler", ["upper"], [0], '"upper": must be above lower'),
    ("sampler", ["powers"], [2], '"powers": must be numbers from'),
    ("filter", ["steps", 0, "G"], [[1]], 'step 1, "G": is an unknown key'),
    ("filter", ["steps", 0, "B"], [[1]], "both B and u or neither"),
    ("filter", ["angles"], {"state": [True] * 9, "y": True}, "as long as mean and y"),
    ("sampler", ["cov"], [[-1]], '"cov": the diagonal'),
    ("sampler", ["y"], [1, 2], '"y": must be numbers in the shape 1'),
    ("sampler", ["mean"], [None], '"mean": must be finite'),
    ("sampler", ["mean"], [], '"mean": must be lists that are not empty'),
    ("filter", ["steps"], [], '"steps": must be one or more'),
    ("filter", ["steps", 0, "H"], [[1, 2]], 'step 1, "H": must be numbers in the shape 1 × 1'),
    ("ensemble", ["members"], [[1]], '"members": must be two or more'),
    ("distance", ["a", "weights"], [1, 1], '"weights": must be 0 or more, and sum to 1'),
    ("distance", ["b", "points"], [[1, 2]], '"b": must be of the dimension of a'),
])
def test_a_damaged_request_is_refused_with_its_place(name, place, value, message):
    file = "case-1.json" if name == "distance" else f"case-1-{name}.json"
    case = json.loads((ROOT / "tests/stored" / file).read_text())
    part = case["request"]
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    Path("case.json").write_text(json.dumps(case))
    assert check(name, "--replay", "case.json", script="").refused("case.json", message)


def test_the_toy_judge_gets_all_that_a_judge_has():
    def toy(formula, *options):
        script = ("import json, sys, numpy as np\nfor line in sys.stdin:\n"
                  "    x = np.array(json.loads(line)['x'])\n"
                  f"    print(json.dumps(dict(sum={formula})), flush=True)")
        return Run(FIXTURE, "check", "logsumexp", *options, "--",
                   sys.executable, "-c", script)

    assert toy("np.logaddexp.reduce(x)", "--strict").code == 0
    assert [toy("np.log(np.exp(x).sum())", *more).code for more in ([], ["--strict"])] == [0, 1]
    assert toy("0", "--size", 0).refused("--size must be from 1 to 1e6")
    wrong = toy("x.max()", "--size", 2, "--case", "case.json")
    assert wrong.code == 1 and "only the largest counts" in wrong.out
    case = json.loads(Path("case.json").read_text())
    assert case["size"] == 2 and f"problem    x = {case['request']['x']}" in wrong.out
    assert toy("x.max()", "--replay", "case.json").code == 1
    assert toy("np.logaddexp.reduce(x)", "--replay", "case.json").code == 0


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "null", "1e999"])
def test_a_number_that_is_not_finite_is_a_wrong_answer(number):
    run = check("distance", "--json", script=replying(f'{{"distance": {number}}}'))
    assert run.code == 1 and "not a finite number" in run.json["findings"][0]["diagnosis"]


def test_nothing_judged_is_inconclusive():
    assert check("filter", script=replying('{"unsupported": "NaN is no filter"}')).code == 3


def test_a_time_out_on_a_large_problem_is_a_skip_and_the_rest_go_on():
    script = example("sampler.py", "    beta, rng", "    len(mean) > 9 and hang(3)\n    beta, rng")
    run = check("sampler", "--timeout", 2, "--draws", 20_000, script=script)
    assert run.code == 0 and "48 dimensions: it ran out of time" in run.out, run


def test_a_time_out_on_the_largest_case_of_format_1_is_a_skip():
    case = json.loads((ROOT / "tests/stored/case-1.json").read_text())
    Path("case.json").write_text(json.dumps(case | {"feature": "5,000 points a side"}))
    run = check("distance", "--replay", "case.json", script="input(); hang(61)")
    assert run.code == 3 and "it ran out of time" in run.out


def test_the_real_clock_ends_a_wait():
    assert bayescheck("check", "filter", "--timeout", 0.1, "--", "sleep", 1000).refused("0.1 s")
    assert bayescheck("check", "filter", "--seconds", 0.1, "--", "sleep", 1000).code == 3


PRELUDE = """import os, subprocess, sys, time
helpers = [subprocess.Popen(["sleep", "1000"], start_new_session=new) for new in (False, True)]
open("pids.tmp", "w").write(" ".join(map(str, [os.getpid()] + [p.pid for p in helpers])))
os.rename("pids.tmp", "pids")
print("last words", file=sys.stderr, flush=True)
input()
"""


def survivors():
    return [pid for pid in Path("pids").read_text().split() if Path("/proc", pid).exists()]


@pytest.mark.parametrize("script, message", [
    ("sys.exit(7)", "ended with the exit code 7"),
    ("os.kill(os.getpid(), 9)", "signal 9"),
    ("hang(61)", "flush its output"),
    ("while True: print('x' * 9999, end='')", "floods its standard output"),
    ("while True: print(flush=False, end='\\n' * 9999)", "floods its standard output"),
    ("while True: print('last words' * 9999, file=sys.stderr)", "floods its standard error"),
    ("print('Loading…', flush=True)", 'no JSON object, "Loading…"'),
    ("print('{\"means\": [', flush=True)", "is not valid JSON"),
    ("print('{}\\n{}', flush=True)", "more than one line"),
    ("print('{\"covs\": 1}', flush=True)", 'lacks the key "means"'),
    ("print('{\"means\": 1, \"covs\": 1, \"log_likelihood\": 1}', flush=True)",
     '"log_likelihood": is an unknown key; the keys are means, covs, loglik'),
    ("print('{\"means\": [[1, 2]]}', flush=True)", "must be numbers in the shape 1 × 1"),
])
def test_a_broken_program_is_explained_and_leaves_nothing_behind(script, message):
    run = check("filter", script=PRELUDE + script)
    assert run.refused(message, 'the request: {"op":"filter"', "last words")
    assert survivors() == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_nothing_behind(number):
    Path("subject.py").write_text(PRELUDE + "time.sleep(1000)")
    process = subprocess.Popen([FIXTURE, "check", "filter", "--", sys.executable, "subject.py"],
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: os.path.exists("pids") or process.poll() is not None)
    process.send_signal(number)
    assert process.wait() == -number
    if number == signal.SIGKILL:  # the clean-up then comes after the program's end
        wait_until(lambda: not survivors())
    assert survivors() == []


def test_what_the_check_did_not_start_lives_on():
    """A child that it inherits, and one that is orphaned while it runs."""
    Path("subject.py").write_text(example("filter.py"))
    script = """
        after() { until [ -e "$1" ]; do sleep 0.01; done; }
        (after ended; echo child) &
        (after started; ( (after ended; echo orphan) & ); touch orphaned) &
        exec "$@" 'touch started; until [ -e orphaned ]; do sleep 0.01; done; exec $0 subject.py' \\
            "$PYTHON" > >(after ended; cat)"""
    run = Run("bash", "-c", '"$@"; code=$?; touch ended; exit $code', "bash", "bash", "-c", script,
              "bash", FIXTURE, "check", "filter", "--", "sh", "-c", env={"PYTHON": sys.executable})
    assert run.code == 0 and all(word in run.out for word in ("child", "orphan", "pass: "))


@pytest.mark.parametrize("arguments, message", [
    (["filter"], "name the program to check"),
    (["filter", "--", "./absent"], "./absent: cannot be started"),
    (["ensemble", "--", "cat"], "--kind is required"),
    (["sampler", "--alpha", "nan", "--", "cat"], "--alpha"),
    (["filter", "--skip", "gap", "--", "cat"], "--skip must name some of"),
    (["sampler", "--with", "bounds,mode", "--", "cat"], 'bounds, modes, but names "mode"'),
    (["distance", "--with", "bounds", "--list"], "this check has no problems for --with bounds"),
    (["sampler", "--powers", "0.3,0", "--", "cat"], "--powers must be numbers from"),
    (["sampler", "--powers", "0.3,hot", "--", "cat"], "--powers must be a number"),
    (["sampler", "--seconds", "0", "--", "cat"], "--seconds must be from"),
])
def test_bad_usage(arguments, message):
    assert bayescheck("check", *arguments).refused(message)
