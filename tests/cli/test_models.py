"""check model and check calibration, on x ~ N(0, I₃) and y ~ N(x, I₃)."""

import json
import random
import re
import sys
from pathlib import Path

import pytest

from conftest import FIXTURE, Run, bayescheck, check

# The first edit comes before the reply is made, and the second after.
PROGRAM = """import json, os, sys, time
import numpy as np
def report(u):
    return dict(a=u[..., 0].tolist(), v=u[..., 1:].tolist(), loglik=(-(y - u)**2).sum(-1).tolist())
for number, line in enumerate(sys.stdin):
    q = json.loads(line)
    shift, sd, form = 0, 0.5**0.5, q["op"]
    {}
    rng = np.random.default_rng(q["seed"])
    x = rng.normal(size=(q["count"], 3) if form == "model" else 3)
    y = x + rng.normal(size=x.shape)
    draw = lambda *shape: report(y / 2 + shift + sd * rng.normal(size=shape))
    if form == "model":
        r = dict(before=report(x), after=draw(*x.shape))
    elif form == "fit":
        r = dict(seed=q["seed"], truth=report(x), chains=[draw(20, 3), draw(25, 3)])
    else:
        r = dict(truth=x.tolist(), mean=(y / 2 + shift).tolist(), cov=(sd**2 * np.eye(3)).tolist())
    {}
    print(json.dumps(r), flush=True)
"""
GAUSSIAN = "form = 'gaussian'"


def model(*options, first="", then=""):
    return check("model", "--draws", 3000, *options, script=PROGRAM.format(first, then))


def calibration(*options, first="", then="", draws=900):
    return check("calibration", "--draws", draws, *options, script=PROGRAM.format(first, then))


def test_a_right_kernel_passes_with_the_steps_asked_for():
    run = model("--steps", 5, "--json", first="assert q['steps'] == 5 and q['seed'] < 2**31")
    assert run.code == 0 and run.json["draws"] == 3000, run
    assert 0.1 < run.json["cases"][0]["excludes"]["mean"] < 0.5


def test_a_tilt_is_measured_and_replayed():
    # A shift of 0.5 is a tilt of 0.5/sd².
    run = check("model", "--json", "--steps", 2, "--case", "case.json",
                script=PROGRAM.format("shift = np.array([0, 0, 0.5])", ""))
    finding = run.json["findings"][0]
    assert run.code == 1 and finding["check"] == "the mean of v[2]", run
    assert finding["observed"] - finding["expected"] == pytest.approx(0.5, abs=0.2)
    assert finding["tilt"]["term"] == "v[2]"
    assert finding["tilt"]["coefficient"] == pytest.approx(1, rel=0.1)
    assert json.loads(Path("case.json").read_text())["steps"] == 2
    again = Run(FIXTURE, "check", "model", "--json", "--replay", "case.json", "--jobs", 3, "--",
                sys.executable, "subject.py")
    assert again.json == run.json


@pytest.mark.parametrize("judge", [model, calibration])
@pytest.mark.parametrize("shift", [0, 0.3])
def test_no_figure_depends_on_the_jobs(judge, shift):
    uneven = (f"shift = {shift}; time.sleep(0.02 * (q['seed'] % 97 == 0));"
              "open(str(os.getpid()), 'a')")
    one, three = (judge("--json", "--jobs", jobs, first=uneven) for jobs in (1, 3))
    assert one.code == (shift > 0) and one.out == three.out, (one, three)
    copies = len(list(Path().glob("[0-9]*")))
    # An early failure of a kernel may come before the third copy is asked.
    assert copies == 4 or (judge is model and shift > 0 and copies == 3)


@pytest.mark.parametrize("edit, cause", [
    ("r['after']['a'].pop()", '"a" in after must have 16 values, one for each draw, but has 15'),
    ("r['after']['v'][3].pop()", "is ragged: item 4 has 1 numbers, but the first has 2"),
    ("r['after']['v'] = x.tolist()", '"v" in after must have 2 numbers for each draw'),
    ("del r['after']['v']", 'after lacks the quantity "v"'),
    ("r['after']['b'] = r['after'].pop('a')", 'lacks the quantity "a", and has "b" instead'),
    ("if number == 3: r['before']['b'] = r['before']['a']", 'has the quantity "b", which'),
    ("del r['before']['loglik'], r['after']['loglik']", "ignores the data would pass"),
    ("r['before']['loglik'] = x.tolist()", "must be one number for each draw"),
    ("r['before'] = {'loglik': r['before']['loglik']}", "before has no parameter"),
    ("r['before']['loglik'][0] = -np.inf", "loglik in before is NaN"),
    ("r['before']['a'][0] = 1e-310; r['after']['a'][0] = np.inf", "the limits of a double"),
    ("r['shapes'] = {'v': [3]}", 'the shape of "v" does not fit its 2 numbers'),
    ("r['before']['a'] = []", '"a" in before is empty'),
    ("r['before']['a'][0] = 'one'", "must be numbers, or lists of them"),
    ("r['before']['w'] = np.zeros((len(x), 20001), int).tolist()", "limit of 20000 numbers"),
    ("r['before']['a'][1:] = r['after']['a'][:-1]", "as in a chain"),
    ("if number == 4: sys.exit('out of memory')", "out of memory")])
def test_malformed_replicates_are_refused(edit, cause):
    run = model(then=edit)
    assert run.refused(cause), run


@pytest.mark.parametrize("first, then, cause", [
    ("", "r['chains'].pop()", "one chain"),
    ("", "r['chains'].append(r['chains'][0])", "chains 1 and 3 are copies"),
    ("", "r['chains'] = [report(np.round(y + [[0], [1]]))] * 2", "copies of each other in every"),
    ("", "r['chains'][1]['a'].pop()", "in chain 2 must have 24 values"),
    ("", "r['chains'][1]['b'] = r['chains'][1].pop('a')", 'chain 2 lacks the quantity "a"'),
    ("", "r['chains'][0] = dict(a=[], v=[], loglik=[])", '"a" in chain 1 is empty'),
    ("", "del r['truth']['loglik']", 'truth lacks the quantity "loglik"'),
    ("", "del r['chains']", "either chains, or a mean and a cov"),
    ("", "r['truth'] = report(np.ones(3)) | {'loglik': 0}", "the same in every fit"),
    ("if number: " + GAUSSIAN, "", "some fits have chains"),
    (GAUSSIAN, "r['truth'].pop()", "truth has 2 numbers, but mean has 3"),
    (GAUSSIAN, "r['truth'] = report(x)", "truth has loglik, so draws must have"),
    (GAUSSIAN + "; q['seed'] %= 50", "", "repeats an earlier fit")])
def test_malformed_fits_are_refused(first, then, cause):
    run = calibration(first=first, then=then)
    assert run.refused(cause), run


@pytest.mark.parametrize("judge", [model, calibration])
def test_a_program_that_ignores_its_seed_is_refused(judge):
    assert judge(first="q['seed'] = 0").refused("seed")
    assert judge("--jobs", 2, first="q['seed'] = number").refused("seed")


@pytest.mark.parametrize("judge, first, then, cause", [
    (model, "", "r['after']['v'][2][1] = np.nan", "v[2] in after is NaN or infinite in 1 of"),
    (calibration, "", "r['chains'][1]['a'][7] = None", "a in chain 2 is NaN"),
    (calibration, "", "r = {'error': 'it diverged'}", "it diverged"),
    (calibration, GAUSSIAN, "r['mean'][0] = np.nan", "its mean or its cov is NaN"),
    (calibration, GAUSSIAN, "r['cov'][0][0] = -1", "not symmetric and positive"),
    (calibration, GAUSSIAN, "r['cov'][0][1] = 0.1", "not symmetric and positive")])
def test_a_wrong_answer_fails_with_its_seed(judge, first, then, cause):
    run = judge("--json", first=first,
                then=f"if number == 2: {then}; open('seed', 'w').write(str(q['seed']))")
    seed = Path("seed").read_text()
    assert run.code == 1 and cause in run.json["summary"] and seed in run.json["summary"], run
    assert run.json["findings"][0]["request"]["seed"] == int(seed)


@pytest.mark.parametrize("judge, first, then", [
    (model, "", "for s in r.values(): s['m'] = [[v, v] for v in s['v']]; s['n'] = [5] * len(x)"),
    (model, "", "for s in r.values(): s['a'] = [a > 0 for a in s['a']]"),
    (model, "", "r['after'] = dict(reversed(r['after'].items()))"),
    (model, "", "r['before']['a'] = [0.1 * round(a) for a in r['before']['a']];"
                "r['after']['a'] = [float(np.float32(0.1 * round(a))) for a in r['after']['a']]"),
    (calibration, "", "r['truth']['a'] = 0.1 * round(x[0])\n    for c in r['chains']:"
                      " c['a'] = [float(np.float32(0.1 * round(a))) for a in c['a']]"),
    (calibration, "", "r['chains'] = [draw(3), draw(1, 3), draw(600, 3)]"),
    (calibration, GAUSSIAN, "m = np.r_[np.eye(3), [[1, 1, 0], [0, 0, 0]]] * [1e-9, 1, 1e9];"
                            "r = dict(truth=list(m @ x), mean=list(m @ y / 2),"
                            " cov=(m @ m.T / 2).tolist())")])
def test_right_code_passes_in_any_spelling(judge, first, then):
    run = judge(first=first, then=then)
    assert run.code == 0, run


def test_an_error_where_there_is_no_variance_fails():
    run = calibration(first=GAUSSIAN, then="r['cov'][2][2] = 0")
    assert run.code == 1 and "χ²" in run.out, run


@pytest.mark.parametrize("form", ["", GAUSSIAN])
def test_a_failure_gives_the_size_of_the_error(form):
    first = f"shift = np.array([-0.7 * sd, 0, 0]); {form}"
    finding = calibration("--json", first=first).json["findings"][0]
    assert re.search("(a|x1) is biased: too low", finding["diagnosis"]), finding
    assert finding["observed"] == pytest.approx(-0.7, abs=0.25)
    finding = calibration("--json", first=f"sd *= 0.6; {form}").json["findings"][0]
    assert "too narrow" in finding["diagnosis"], finding
    assert finding["observed"] == pytest.approx(0.6, abs=0.15)


def test_a_slack_excuses_only_so_much():
    off = "sd *= 0.8; shift = 0.1"
    assert calibration(first=off).code == 1
    assert calibration("--slack", 0.2, first=off, draws=2500).code == 0
    assert calibration("--slack", 0.2, first="sd /= 2").code == 1
    assert calibration("--slack", 1).refused("--slack must be from 0 to 0.75")


def test_a_short_run_says_how_many_more_would_settle_it():
    run = calibration(draws=150)
    more = int(re.search(r"about (\d+) more fits", run.out)[1])
    assert run.code == 3 and calibration(draws=150 + more // 2).code == 3
    assert calibration(draws=150 + more * 5 // 4).code == 0
    assert "more replicates would" in check("model", "--draws", 400,
                                            script=PROGRAM.format("", "")).out
    for judge in (model, calibration):
        run = judge("--seconds", 1, first="number < 2 or hang(2)")
        assert run.code == 3 and "--seconds gives more" in run.out, run


def test_the_report_plots_the_ranks_and_the_evidence():
    assert calibration("--report", "out", then="", first="shift = 1").code == 1
    page = Path("out/index.html").read_text()
    assert page.count("<img") == 5 and "The ranks of v[2]" in page and "evidence" in page


def saved(first="", seeds=range(600)):
    Path("subject.py").write_text(PROGRAM.format(first, ""))
    requests = "".join(json.dumps({"op": "fit", "seed": seed}) + "\n" for seed in seeds)
    return Run(sys.executable, "subject.py", input=requests).out.splitlines()


def judge_saved(lines, *options, draws=600):
    for k in (0, 1):
        Path(f"fits-{k}.jsonl").write_text("\r\n".join(lines[300 * k:300 + 900 * k]) + "\n\n")
    return bayescheck("check", "calibration", "--replies", "fits-0.jsonl", "fits-1*", "--draws",
                      draws, *options)


def test_saved_replies_count_in_any_order():
    lines = saved()
    run = judge_saved(lines, "--json")
    assert run.code == 0 and run.json["draws"] == 600, run
    lines.sort(key=lambda line: json.loads(line)["truth"]["loglik"])
    assert judge_saved(lines, "--json").json["summary"] == run.json["summary"]
    lines = saved("shift = 0.3")
    random.Random(1).shuffle(lines)
    run = judge_saved(lines)
    assert run.code == 1 and "is biased: too high" in run.out, run
    assert Run("sh", "-c", re.search("replay: (.*)", run.out)[1]).out == run.out


def test_repeated_or_missing_replies_are_no_evidence():
    lines = saved()
    most = lines[:-1]
    for given, cause in [
            (most, "there are 599 replies, but --draws says that there must be 600"),
            (lines + saved(seeds=[600]), "fits-1.jsonl, line 301: is reply 601"),
            (most + [lines[4]], "line 300: repeats the seed 4 of fits-0.jsonl, line 5"),
            (most + [lines[4].replace('"seed": 4', '"seed": [599]')], "repeats an earlier fit"),
            (most + [lines[-1].replace('"seed": 599, ', "")], 'lacks the key "seed"'),
            (most + [lines[-1][:99]], "is not valid JSON")]:
        run = judge_saved(given)
        assert run.refused(cause), run
    run = judge_saved(most + ['{"seed": 599, "error": "it diverged"}'])
    assert run.code == 1 and "fits-1.jsonl, line 300: it diverged" in run.out, run
    assert judge_saved(lines, "--junit", "fits-1.jsonl").refused("would be overwritten")
    assert judge_saved(lines, "--", "true").refused("not both")


def test_a_fixed_truth_is_not_blamed_on_the_kernel():
    run = check("model", script="""import json, sys
import numpy as np
for line in sys.stdin:
    request = json.loads(line)
    y, z = np.random.default_rng(request["seed"]).normal(size=(2, request["count"]))
    before, after = ({"x": x.tolist(), "loglik": (-(y - x)**2 / 2).tolist()}
                     for x in (0 * y, y / 2 + z / 2**0.5))
    print(json.dumps({"before": before, "after": after}), flush=True)
""")
    assert run.code == 3 and "starts from the same parameters" in run.out, run
