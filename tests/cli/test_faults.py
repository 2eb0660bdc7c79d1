import os

import pytest

from conftest import BUILD, ROOT, Run

ZOO = BUILD / "tests/fault_zoo"
EFFORT = os.environ.get("BAYESCHECK_EFFORT", "standard")


def test_every_specimen_behaves_and_the_manual_has_its_table():
    run = Run(ZOO, EFFORT)
    assert run.code == 0, run.err
    assert EFFORT == "quick" or run.out in (ROOT / "docs/faults.md").read_text()


@pytest.mark.skipif(EFFORT == "quick", reason="it repeats the same code many times")
@pytest.mark.parametrize("study", [("power", 3), ("level", 20, "--pcn, pCN"),
                                   ("alarms", 100, "ties"), ("effort", 1)])
def test_a_small_study_holds(study):
    run = Run(ZOO, *study)
    assert run.code == 0 and run.out, run
