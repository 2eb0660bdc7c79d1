import json
from pathlib import Path

import pytest

from conftest import ROOT, bayescheck, fixture_suite, shard, without_times


def save_shard(index, total, *arguments):
    run = fixture_suite(*arguments, "--json", env=shard(index, total))
    path = Path(f"shard-{len(list(Path().iterdir()))}.json")
    path.write_text(run.out)
    return path


def test_a_shard_is_not_overwritten():
    path = save_shard(0, 1, "Green.*")
    assert bayescheck("merge", path, "--junit", path).refused("would be overwritten")


@pytest.mark.parametrize("pattern, total, code", [("*", 3, 1), ("Green.*", 6, 0)])
def test_shards_merge_into_the_whole_run(pattern, total, code):
    files = [save_shard(index, total, pattern) for index in reversed(range(total))]
    merged = bayescheck("merge", *files, "--json")
    assert merged.code == code
    assert without_times(merged.json) == without_times(fixture_suite(pattern, "--json").json)


def test_an_empty_shard_passes():
    run = fixture_suite("Red.Real", "--json", env=shard(1, 2))
    assert run.code == 0 and run.json["claims"] == []


def test_refuses_anything_but_one_whole_run():
    first, second = save_shard(0, 2, "Green.*"), save_shard(1, 2, "Green.*")
    assert "4 passed" in bayescheck("merge", first, second).out
    assert bayescheck("merge", first).refused("shard 1 is missing")
    assert bayescheck("merge", first, second, first).refused("shard 0 is repeated")
    assert bayescheck("merge", first, "absent.json").refused("absent.json: cannot be read")
    for arguments, message in [(["Green.*", "--seed", 2], "has seed 1"),
                               (["Green.*", "--effort", "quick"], "has effort standard"),
                               (["Green.G*"], "select different claims")]:
        assert bayescheck("merge", first, save_shard(1, 2, *arguments)).refused(message)


@pytest.mark.parametrize("damage, message", [
    (lambda result: result["claims"].pop(), "no shard holds it"),
    (lambda result: result["claims"].append(result["claims"][0]), "repeats the claim"),
    (lambda result: result["selected"].pop(), "which the run did not select"),
    (lambda result: result["claims"][0].update(verdict="pass"), "contradicts"),
    (lambda result: result["claims"][0].update(false_alarm=None), "must be from 0 to 1"),
    (lambda result: result["claims"][0].update(kind="lemma"), 'claim 1, "kind": must be one of'),
])
def test_a_damaged_result_is_refused_and_leaves_the_old_output(damage, message):
    result = fixture_suite("Red.Real:Red.Slope", "--json").json
    damage(result)
    Path("result.json").write_text(json.dumps(result))
    Path("old.xml").write_text("old")
    assert bayescheck("merge", "result.json", "--junit", "old.xml").refused(message)
    assert Path("old.xml").read_text() == "old"


def test_a_stored_result_of_format_1_opens_whole():
    stored = ROOT / "tests/stored/result-1.json"
    assert bayescheck("merge", stored, "--json").json == json.loads(stored.read_text())
