from conftest import BUILD, ROOT, Run


def test_every_specimen_behaves_and_the_manual_has_its_table():
    run = Run(BUILD / "tests/fault_zoo")
    assert run.code == 0, run.err
    assert run.out in (ROOT / "docs/faults.md").read_text()
