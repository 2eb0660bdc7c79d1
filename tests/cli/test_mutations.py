import runpy

from conftest import ROOT, bayescheck


def test_every_fault_still_applies_and_every_claim_guards_one():
    mutations = runpy.run_path(ROOT / "tests/mutate/mutate.py")["mutations"]()
    assert all(mutation.apply() != mutation.path.read_text() for mutation in mutations)
    claims = {claim["id"] for claim in bayescheck("verify", "--list", "--json").json["claims"]}
    assert {guard for mutation in mutations for guard in mutation.guards} == claims
