"""The rules of docs/developing.md."""

import re

from conftest import ROOT, bayescheck

LAYERS = "core measure transport stability mcmc filter models stats check io report suite".split()


def test_a_folder_uses_only_those_before_it():
    library = ROOT / "lib/bayescheck"
    for file in library.rglob("*pp"):
        allowed = LAYERS[:LAYERS.index(file.relative_to(library).parts[0]) + 1]
        used = re.findall(r"#include <bayescheck/(\w+)", file.read_text())
        assert set(used) <= set(allowed), file


def test_each_claim_is_built_and_stands_in_a_file_named_after_its_topic():
    written = set()
    for folder, macro in [("properties", "PROPERTY"), ("counterexamples", "COUNTEREXAMPLE")]:
        for file in (ROOT / folder).rglob("*.cpp"):
            for topic, name in re.findall(macro + r"\(\s*(\w+),\s*(\w+)", file.read_text()):
                assert file.stem.replace("_", "").startswith(topic.lower()), (file, topic)
                written.add(f"{topic}.{name}")
    listed = bayescheck("verify", "--list", "--json").json["claims"]
    assert {claim["id"] for claim in listed} == written
