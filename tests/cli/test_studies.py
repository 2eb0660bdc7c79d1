"""Small runs of tests/studies, and the memory of a long series."""

import json
import sys
from functools import partial
from pathlib import Path

import numpy as np

from conftest import PROGRAM, ROOT, Run

sys.path.append(str(ROOT / "tests/studies"))
import common  # noqa: E402
import filters  # noqa: E402
import rates  # noqa: E402
import sensitivities  # noqa: E402


def test_rate_passes_the_right_tables_alone():
    for trial in (rates.stalling, rates.diverging, rates.wrong_order):
        assert "pass" not in common.trials(trial, 100)
    for trial in (rates.right_order, rates.round_off):
        assert common.trials(trial, 100).count("pass") >= 95


def test_every_resolved_ratio_is_near_the_truth():
    ratios = [ratio for *_, ratio in common.trials(sensitivities.gaussian, 200) if ratio]
    assert len(ratios) > 20 and 0.8 < min(ratios) and max(ratios) < 1.2


def test_chains_of_one_law_do_not_move():
    results = common.trials(partial(sensitivities.chains, 0.95), 200)
    moved, *covered = np.mean(results, axis=0)
    assert moved <= 0.02 and min(covered) > 0.9


def test_filter_keeps_its_bound():
    assert max(common.trials(filters.trial, 100)) < 1


def test_memory_does_not_grow_with_the_series():
    Path("model").write_text(json.dumps(dict.fromkeys(["mean", "cov", "F", "Q", "H", "R"], 1)))
    Path("data").write_text("1.5\n-2\n" * 5_000_000)
    run = Run("sh", "-c", "ulimit -d 500000; exec $0 filter model data", PROGRAM)
    assert run.code == 0 and "0 of 10000000 numbers are missing" in run.out
