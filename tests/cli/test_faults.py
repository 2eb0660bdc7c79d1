import os

from conftest import BUILD, ROOT, Run


def test_every_specimen_behaves_and_the_manual_has_its_table():
    effort = os.environ.get("BAYESCHECK_EFFORT", "standard")
    run = Run(BUILD / "tests/fault_zoo", effort)
    assert run.code == 0, run.err
    assert effort == "quick" or run.out in (ROOT / "docs/faults.md").read_text()
