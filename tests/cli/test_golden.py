import json
import shutil
from pathlib import Path

import pytest

from conftest import ROOT, bayescheck, fixture_suite

SQUARES = (ROOT / "tests/fixture/golden/squares.json").read_text()


def verify_with(text):
    Path("golden").mkdir(exist_ok=True)
    Path("golden/squares.json").write_text(text)
    return fixture_suite("Green.Golden", golden="golden")


def test_a_byte_order_mark_and_crlf_change_nothing():
    assert verify_with("\ufeff" + SQUARES.replace("\n", "\r\n")).code == 0


def test_a_mismatch_shows_the_worst_row():
    run = verify_with(SQUARES.replace(": 4}", ": 4.001}").replace(": 9}", ": 9.5}"))
    assert run.code == 1
    for part in ("golden/squares.json, row 2 (x = 3)", "predicted 9.5", "observed  9",
                 "tolerance 9.5e-12", "2 of 3 cases fail"):
        assert part in run.out


@pytest.mark.parametrize("old, new, code, message", [
    (": 9}", ': "nine"}', 2, 'row 2, "square": must be a number'),
    (": 9}", ": NaN}", 2, 'row 2, "square": is not valid JSON'),
    (": 9}", ": null}", 2, 'row 2, "square": must be a number'),
    (": 9}", ': 9, "x": 3}', 2, 'row 2, "x": the key is repeated'),
    (', "square": 9', "", 2, "row 2: holds no answer"),
    ('{"x": 3, "square": 9},', "", 2, 'ends at row 2, but its "row_count" is 3'),
    ('"x": 3, ', "", 1, 'row 2: lacks the input "x"'),
    (": 9}", ': 9, "cube": 27}', 1, 'row 2 (x = 3, cube = 27): the claim never uses "cube"'),
    ('"format": 1', '"format": 99', 2, "is 99, but this bayescheck reads formats 1 to 1"),
    ("1e-12", "-1", 2, "must not be negative"),
    ("relative", "rtol", 2, 'must be "relative" or "absolute"'),
    ('"formula"', '"formulae"', 2, 'lacks the key "formula"'),
    ('"exact"', "[" * 100_000, 2, "nested past the limit of 32 levels"),
], ids=lambda value: str(value)[:30])
def test_a_damaged_file_is_named_with_its_row(old, new, code, message):
    run = verify_with(SQUARES.replace(old, new))
    assert run.code == code
    assert "golden/squares.json" in run.out + run.err and message in run.out + run.err


def test_missing_and_undeclared_files_fail_even_a_filtered_run():
    assert fixture_suite("Green.Statistical", golden="none").refused("none: cannot be read")
    assert fixture_suite("Green.Statistical", golden=".").refused("squares.json: is missing")
    Path("squares.json").write_text(SQUARES)
    Path("generate.py").write_text("")
    assert fixture_suite("Green.Statistical", golden=".").code == 0
    Path("cubes.json").write_text(SQUARES)
    assert fixture_suite("Green.Statistical", golden=".").refused("cubes.json: no claim declares")


def test_an_endless_file_is_refused():
    Path("squares.json").symlink_to("/dev/zero")
    assert fixture_suite(golden=".").refused("larger than the limit of 64 MiB")


def test_a_changed_published_figure_fails_the_real_suite():
    shutil.copytree(ROOT / "golden", "golden")
    file = Path("golden/darcy_published.json")
    table = json.loads(file.read_text())
    table["rows"][2]["quantity_mean"] += 1e-4
    file.write_text(json.dumps(table))
    run = bayescheck("verify", "Darcy.PublishedFigures", "--golden", "golden")
    assert run.code == 1 and "darcy_published.json, row 3" in run.out
