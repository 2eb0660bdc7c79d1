import os
import re

import pytest

from conftest import BUILD, ROOT, Run

ZOO = BUILD / "tests/fault_zoo"
EFFORT = os.environ.get("BAYESCHECK_EFFORT", "standard")


def test_each_specimen_has_its_own_test_and_the_manual_no_other_row():
    names = Run(ZOO, "test", "standard").out.split()
    rows = re.findall(r"^\| `.*\| (?:\*\*fails|reported|passes|inconclusive)",
                      (ROOT / "docs/faults.md").read_text(), re.M)
    assert len(set(names)) == len(names) == len(rows) > 100
    assert Run(ZOO, "test", "standard", "no_such_specimen").code == 1


@pytest.mark.skipif(EFFORT == "quick", reason="it repeats the same code many times")
@pytest.mark.parametrize("study", [("power", 3), ("alarms", 100, "ties:"), ("effort", 1)])
def test_a_small_study_holds(study):
    run = Run(ZOO, *study)
    assert run.code == 0 and run.out, run
