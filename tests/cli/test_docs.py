"""Every example in the manual runs, and shows what the program prints."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from conftest import BUILD, ROOT, Run, bayescheck

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_console_examples(page):
    """A line of output must appear, in order. An ellipsis stands for any text."""
    shutil.copytree(ROOT / "docs/examples", ".", dirs_exist_ok=True)
    path = os.pathsep.join([str(BUILD), str(BUILD / "tests"),
                            str(Path(sys.executable).parent), os.environ["PATH"]])
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, shown = example.split("\n", 1)
        run = Run("sh", "-c", command, env={"PATH": path, "PYTHONPATH": str(ROOT / "lib/python")})
        parts = [words(part) for part in re.split("[…\n]", shown) if part.strip()]
        assert run.code != 2 and (parts or run.code == 0), run
        assert re.search(".*".join(map(re.escape, parts)), words(run.out)), (command, run)


@pytest.mark.parametrize("language, patterns", [
    ("cpp", ["docs/examples/**/*.cpp"]), ("python", ["docs/examples/**/*.py"]),
    ("cmake", ["tests/consumer/CMakeLists.txt", "docs/examples/suite/CMakeLists.txt"]),
    ("json", ["golden/*.json", "tests/stored/*"])])
def test_code_is_quoted_from_files_that_the_tests_run(language, patterns):
    sources = [words(file.read_text()) for pattern in patterns for file in ROOT.glob(pattern)]
    for block in (block for page in PAGES for block in blocks(page, language)):
        assert any(words(block) in source for source in sources), block


def test_links_lead_to_a_file_and_a_heading():
    for page in PAGES:
        for name, anchor in re.findall(r"[\w`]\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
            target = page.parent / (name or page.name)
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_list_of_claims_is_current():
    """To renew it: bayescheck verify --list --json | python3 docs/examples/claim_table.py"""
    table = Run(sys.executable, ROOT / "docs/examples/claim_table.py",
                input=bayescheck("verify", "--list", "--json").out)
    assert table.out == (ROOT / "docs/claims.md").read_text()
