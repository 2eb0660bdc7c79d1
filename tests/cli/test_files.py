"""`distance`, and with it the files that every command reads and writes."""

from pathlib import Path

import numpy as np
import ot
import pytest

from conftest import PROGRAM, Run, bayescheck, save


@pytest.mark.parametrize("d, p", [(1, 1), (2, 2), (3, 1), (10, 3)])
def test_distance_and_its_plan_agree_with_pot(d, p):
    rng = np.random.RandomState(d)
    x, y = rng.standard_normal((200, d)), 0.5 + 1.5 * rng.standard_normal((150, d))
    a, b = rng.uniform(0.1, 1, 200), np.full(150, 1 / 150)
    np.save("b.npy", np.asfortranarray(y))
    save("a.csv", ",".join([f"x{k}" for k in range(d)] + ["Weight"]), x, a)
    run = bayescheck("distance", "a.csv", "b.npy", "-p", p, "--json", "--plan", "plan.csv")
    costs = np.linalg.norm(x[:, None] - y, axis=2) ** p
    exact = ot.emd2(a / a.sum(), b, costs)
    assert run.json["distance"] == pytest.approx(exact ** (1 / p), rel=1e-9)
    i, j, mass = np.loadtxt("plan.csv", delimiter=",", skiprows=1).T
    assert mass @ costs[i.astype(int) - 1, j.astype(int) - 1] == pytest.approx(exact, rel=1e-9)
    assert np.bincount(j.astype(int) - 1, mass) == pytest.approx(b)


@pytest.mark.parametrize("dtype", ["<f4", ">f8", "<i8", "i1", "<u2"])
def test_npy_types(dtype):
    np.save("a.npy", np.array([[3, 4]], dtype))
    Path("b.csv").write_text("0 0\n")
    assert "W_2 = 5\n" in bayescheck("distance", "a.npy", "b.csv").out


def test_a_bad_file_leaves_every_file_as_it_was():
    Path("a.csv").write_text("x\n1\n2\n")
    Path("b.csv").write_text("x\n1\ntwo\n3\n")
    Path("plan.csv").write_text("old")
    np.save("c.npy", np.ones(2, complex))
    assert bayescheck("distance", "a.csv", "b.csv", "--plan", "plan.csv").refused(
        "b.csv, line 3, column 1")
    assert bayescheck("distance", "a.csv", "a.csv", "--plan", "a.csv").refused("is an input")
    assert bayescheck("distance", "a.csv", "c.npy").refused("its dtype is '<c16'")
    assert bayescheck("distance", "a.csv", "a.csv", "-p", 0.5).refused("-p")
    assert Path("plan.csv").read_text() == "old" and Path("a.csv").read_text() == "x\n1\n2\n"


def test_a_private_output_file_stays_private():
    save("a", "x", [1.0, 2.0])
    Path("plan.csv").touch(mode=0o600)
    assert bayescheck("distance", "a", "a", "--plan", "plan.csv").code == 0
    assert Path("plan.csv").read_text() and Path("plan.csv").stat().st_mode & 0o777 == 0o600


def test_limits_are_refused():
    Path("wide.csv").write_text("1," * 10_001 + "1\n")
    with open("huge.csv", "w") as file:
        file.truncate(2**30 + 1)
    assert bayescheck("distance", "wide.csv", "wide.csv").refused("past the limit of 10000")
    assert bayescheck("distance", "huge.csv", "huge.csv").refused("limit of 1024 MiB")


def test_a_transposed_array_is_refused():
    np.save("a.npy", np.random.RandomState(1).standard_normal((2, 300)))
    assert bayescheck("distance", "a.npy", "a.npy").refused("probably transposed", "--wide")
    assert bayescheck("distance", "a.npy", "a.npy", "--wide").code == 0


def test_a_side_may_be_a_pattern_or_standard_input():
    for k in (1, 2):
        Path(f"chain-{k}.csv").write_text(f"lp__,x\n0,99\n# Adaptation terminated\n0,{k}\n")
    run = bayescheck("distance", "chain-*.csv", "-", "-p", 1, "--json", input="x\n0\n")
    assert run.json["distance"] == 1.5 and run.json["files"][0]["rows"] == 2
    assert bayescheck("distance", "-", "-").refused("only one")
    assert bayescheck("distance", "chain-*.csv", "-", "--plan", "chain-2.csv").refused("an input")
    assert bayescheck("distance", *["chain-1.csv"] * 3).refused("quoted pattern")
    Path("chain-3.csv").write_text("lp__,x\n0,one\n")
    assert bayescheck("distance", "chain-*.csv", "chain-1.csv").refused("chain-3.csv, line 2")
    Path("chain-3.csv").write_text("x,lp__\n0,1\n")
    assert bayescheck("distance", "chain-*.csv", "chain-1.csv").refused("has other columns")


@pytest.mark.parametrize("target, redirection", [
    ("/dev/stdout", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/3", "3>>"), ("log", ">>")])
def test_an_open_log_is_appended_to(target, redirection):
    save("a", "x", [1.0])
    Path("log").write_text("before\n")
    assert Run("sh", "-c", f"$0 distance a a --plan {target} {redirection}log", PROGRAM).code == 0
    assert Path("log").read_text().startswith("before\nrow_a,row_b,mass\n1,1,1\n")
    assert ("W_2 = 0" in Path("log").read_text()) == (redirection == ">>")


def test_a_signal_while_writing_leaves_no_draft():
    save("a", "x", np.arange(2000) / 7)
    assert Run("sh", "-c", "ulimit -c 0; ulimit -f 1; $0 distance a a --plan p", PROGRAM).code != 0
    assert [path.name for path in Path().iterdir()] == ["a"]


def test_an_unwritable_plan_does_not_hide_the_distance():
    run = bayescheck("distance", save("a", "x", [1.0]), "a", "--plan", "a/plan.csv")
    assert run.refused("cannot be written") and "W_2 = 0" in run.out
