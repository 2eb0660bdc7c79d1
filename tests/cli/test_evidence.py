"""A check's verdict says no more than its evidence."""

import json
from pathlib import Path

import pytest

from conftest import ROOT, check, example, replying

FEW = ["--draws", 20_000]


def refusing(condition, reply="unsupported"):
    """The manual's filter, which gives up on the requests r that meet the condition."""
    return example("filter.py", "reply = run(json.loads(line))",
                   f"r = json.loads(line); reply = {{'{reply}': 'no'}} if {condition} else run(r)")


def sampler(reply="{'states': x.tolist()}", old="", new=""):
    """The manual's sampler, with another reply to the request r, whose states are x."""
    return example("sampler.py", old, new).split("for line")[0] + (
        "for line in sys.stdin:\n    r = json.loads(line)\n    x = sample(r)\n"
        "    print(line, end='', file=open('requests', 'a'))\n"
        f"    print(json.dumps({reply}), flush=True)\n")


def requests():
    lines = Path("requests").read_text().splitlines()
    Path("requests").unlink()
    return [json.loads(line) for line in lines]


def listed(*arguments):
    return check(*arguments, "--list", "--json", script="").json["cases"]


@pytest.mark.parametrize("condition, tags", [
    ("len(r['mean']) > 1", ["multivariate"]),
    ("len(r['mean']) > 2 or r['steps'][1:] and r['steps'][1]['F'] != r['steps'][0]['F']",
     ["higher-dimensions", "time-varying"]),
    ("any(step['y'] is None for step in r['steps'])", ["gaps"])])
def test_a_pass_needs_each_ordinary_skip_declared(condition, tags):
    run = check("filter", "--json", "--junit", "junit.xml", script=refusing(condition))
    assert run.code == 3 and run.json["unjudged"] == tags
    assert f"--skip {','.join(tags)}" in run.json["summary"]
    assert "<failure" in Path("junit.xml").read_text()
    run = check("filter", "--skip", ",".join(tags), script=refusing(condition, "error"))
    assert run.code == 0 and f"set aside by --skip {','.join(tags)}" in run.out


@pytest.mark.parametrize("name", ["sampler", "filter", "extended", "ensemble", "distance"])
def test_only_the_plainest_problems_cannot_be_set_aside(name):
    tags = {tag for case in listed(name) for tag in case["tags"]}
    left = listed(name, "--skip", ",".join(tags))
    assert left[0] == listed(name)[0]
    assert [case["tags"] for case in left] == [[]] + [["tanh"]] * 2 * (name == "extended")


def test_what_defines_a_check_must_be_answered():
    for skip in ([], ["--skip", "tanh"]):
        run = check("extended", *skip, script=refusing("r['link'] == 'tanh'"))
        assert run.code == 3 and "no pass can do without that" in run.out
    tags = ",".join({tag for case in listed("extended") for tag in case["tags"]})
    linear = example("filter.py", '== "tanh"', "is None")
    assert check("extended", "--skip", tags, script=linear).code == 1
    plainest = "r['steps'][0]['y'] == [1.5] and r['mean'] == [0]"
    run = check("filter", "--json", script=refusing(plainest))
    assert run.code == 3 and run.json["unjudged"] == []


def test_an_ill_conditioned_problem_is_no_evidence_and_needs_no_declaration():
    vague = "r['cov'] == [[1e17]]"
    assert check("filter", script=refusing(f"not {vague}")).code == 3
    assert check("filter", script=refusing(vague)).code == 0
    assert check("filter", "--strict", "--case", "case", script=example("filter.py")).code == 1
    Path("case").write_text(json.dumps(json.loads(Path("case").read_text()) | {"strict": False}))
    assert check("filter", "--replay", "case", script=example("filter.py")).code == 3


def test_an_error_fails_an_ordinary_problem_and_loses_digits_on_an_ill_conditioned_one():
    run = check("filter", script=example("filter.py", ".T + q", ".T + q.item()"))
    assert run.code == 1 and "two states" in run.out and "ValueError" in run.out
    run = check("filter", "--json", script=refusing("r['cov'] == [[1e17]]", "error"))
    assert run.code == 0 and "error: no" in run.json["findings"][0]["diagnosis"]


def test_keep_going_reports_every_failing_problem():
    script = example("filter.py", "@ p @ (f * slopes).T", "@ p @ (f * slopes)")
    first, every = (check("filter", "--json", *more, script=script).json
                    for more in ([], ["--keep-going"]))
    failing = [case for case in every["cases"] if case["verdict"] == "fail"]
    assert len(every["cases"]) == len(listed("filter")) > len(first["cases"])
    assert len(failing) == sum(finding["fails"] for finding in every["findings"]) > 5
    assert every["findings"][0] == first["findings"][0]
    assert first["findings"][0]["fault"] is None and first["findings"][0]["tilt"] is None
    assert "entry [0" not in json.dumps(every)


def test_replies_as_r_writes_them():
    assert "(why)" in check("filter", script=replying('{"unsupported": ["why"]}')).out
    request = json.loads((ROOT / "tests/stored/case-1-filter.json").read_text())["request"]
    one = [[1, 0], [0, 1]]
    request |= dict(mean=[0, 0], cov=one, steps=[dict(F=one, Q=one, H=[1, 0], R=2, y=1)])
    Path("request").write_text(json.dumps(request))
    reply = '{"means": [0.5, 0], "covs": [[1, 0], [0, 2]], "error": null}'
    assert check("filter", "--replay", "request", script=replying(reply)).code == 0


G = "np.vectorize(lambda v: float('%g' % v))"


@pytest.mark.parametrize("arguments, script", [
    (["sampler", "--pcn"], sampler(f"{{'states': {G}(x).tolist()}}")),
    (["sampler", "--pcn"], sampler("{'states': x.round(4).tolist()}")),
    (["sampler"], sampler("{'states': x.round(4).tolist()}")),
    (["filter"], example("filter.py", ".tolist()", ".round(4).tolist()")),
    (["ensemble", "--kind", "stochastic"],
     example("ensemble.py", ".tolist()", ".round(4).tolist()"))],
    ids=range(5))
def test_rounded_replies_are_no_fault_of_the_method(arguments, script):
    run = check(*arguments, *FEW, script=script)
    assert run.code == 3 and "the replies are rounded" in run.out and "%.17g" in run.out, run


def test_rounding_that_does_no_harm_passes_and_hides_no_fault():
    reply = f"{{'states': {G}(x).tolist()}}"
    assert check("sampler", *FEW, script=sampler(reply)).code == 0
    assert check("sampler", script=sampler("{'states': (0 * x + 999).tolist()}")).code == 1
    assert check("sampler", *FEW, script=sampler(reply, "axis=1) / 2", "axis=1)")).code == 1


def test_a_tilt_is_measured():
    run = check("sampler", "--json", "--skip", "large",
                script=sampler(old="axis=1) / 2", new="axis=1) * 0.75"))
    finding = run.json["findings"][0]
    assert finding["fault"] is None and "prior × likelihood^1." in finding["diagnosis"]
    assert finding["tilt"] == {"term": "loglik", "coefficient": pytest.approx(0.5, abs=0.08),
                               "error": pytest.approx(0.01, abs=0.005)}


def test_gradients_are_judged_if_they_are_given():
    def with_gradients(prior):
        u = "np.array(r['starts'])"
        data = f"(r['y'] - {u} @ np.transpose(r['H'])) @ np.linalg.solve(r['R'], r['H'])"
        total = f"{data} - {prior} * ({u} - r['mean']) @ np.linalg.inv(r['cov'])"
        return sampler(f"{{'states': x.tolist(), 'gradients': ({total}).tolist()}}")

    run = check("sampler", "--skip", "tanh", *FEW, script=with_gradients(1))
    assert run.code == 0 and "and gradients" in run.out
    run = check("sampler", "--skip", "tanh", "--json", script=with_gradients(0))
    assert run.json["findings"][0]["fault"] == "the gradient leaves out the prior"
    run = check("sampler", "--json", script=with_gradients(1))
    assert run.code == 1 and run.json["findings"][0]["request"]["link"] == "tanh"


def test_requests_gain_keys_only_on_demand():
    check("sampler", *FEW, script=sampler())
    plain = requests()
    assert {key for r in plain for key in r} == set(
        "op seed steps beta mean cov H R y link starts".split())
    assert {r["link"] for r in plain} == {"identity", "tanh"}
    assert all(len(r["starts"]) >= 4 * len(r["mean"]) for r in plain)
    check("sampler", *FEW, "--with", "bounds", "--powers", "0.3,0.1", script=sampler())
    for r in requests():
        assert r["powers"] == [0.3, 0.1]
        assert [len(hot) for hot in r["hot_starts"]] == [len(r["starts"])] * 2
        assert len(r["lower"]) == len(r["upper"]) == len(r["hot_starts"][1][0]) == len(r["mean"])


def test_small_batches_come_first_and_the_speed_changes_no_request():
    check("sampler", *FEW, script=sampler())
    fast = requests()
    first = fast[:len(listed("sampler"))]
    assert len({json.dumps(r | {"seed": 0, "starts": 0}) for r in first}) == len(first)
    assert sum(r["steps"] * len(r["starts"]) for r in first) < 6000
    check("sampler", *FEW, script=sampler("elapse(0.01) or {'states': x.tolist()}"))
    assert requests() == fast


def test_a_gross_fault_in_the_last_problem_ends_the_first_round():
    run = check("sampler", "--json", "--draws", 1000,
                script=sampler("{'states': (x + (x.shape[1] > 9)).tolist()}"))
    assert run.code == 1 and len(run.json["findings"][0]["request"]["mean"]) == 48
    assert "may share the fault" in run.json["summary"]


def test_a_slow_program_gets_requests_that_it_can_answer():
    slow = sampler("elapse(4e-4 * len(x) * r['steps']) or {'states': x.tolist()}")
    case = json.loads((ROOT / "tests/stored/case-1-sampler.json").read_text())
    Path("request").write_text(json.dumps(case["request"]))
    run = check("sampler", "--replay", "request", "--timeout", 2, "--draws", 26_000, "--seconds", 6,
                script=slow)
    assert run.code == 0 and max(len(r["starts"]) for r in requests()) < 300


@pytest.mark.parametrize("name, script", [
    ("sampler", sampler("elapse(0.1) or {'states': x.tolist()}")),
    ("filter", "input(); hang(2)")], ids=["sampler", "filter"])
def test_the_clock_ends_a_run_without_a_pass(name, script):
    run = check(name, "--seconds", 1, script=script)
    assert run.code == 3 and "--seconds gives more time" in run.out


def test_a_single_step_that_moves_nothing_is_no_pass():
    case = json.loads((ROOT / "tests/stored/case-1-sampler.json").read_text())
    Path("request").write_text(json.dumps(case["request"] | {"steps": 1}))
    run = check("sampler", "--reversible", "--replay", "request",
                script=sampler("{'states': r['starts']}"))
    assert run.code == 3 and "barely move" in run.out


def test_a_failure_stands_if_the_program_then_breaks_down():
    run = check("distance", script="input()\nprint('{\"distance\": 7}', flush=True)")
    assert run.code == 1 and "expected   3" in run.out


@pytest.mark.parametrize("value", ['"NaN"', '"-Inf"', '"NA"', "{}", "null"])
def test_a_number_that_r_cannot_write_is_a_wrong_answer(value):
    run = check("distance", script=replying(f'{{"distance": [{value}], "error": {{}}}}'))
    assert run.code == 1 and "not a finite number" in run.out, run


@pytest.mark.parametrize("options", [[], ["--model", ROOT / "docs/examples/car.json"]])
def test_a_filter_that_updates_first_has_one_name_with_or_without_a_model(options):
    first = ("r = json.loads(line); n = len(r['mean']); r['steps'][0] |= "
             "dict(F=np.eye(n).tolist(), Q=np.zeros((n, n)).tolist()); reply = run(r)")
    run = check("filter", "--json", *options,
                script=example("filter.py", "reply = run(json.loads(line))", first))
    assert "predict" in run.json["findings"][0]["fault"], run
