import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BAYESCHECK_BUILD", ROOT / "build/release"))
PROGRAM = BUILD / "bayescheck"
FIXTURE = BUILD / "tests/fixture_suite"  # the same commands, on the clock of fixture/clock.cpp

# What a subject of `check` may call to move that clock, and to stop answering.
CLOCK = """import signal
def elapse(seconds):
    with open("clock", "a") as clock:
        clock.write(" " * round(1000 * seconds))
def hang(seconds):
    elapse(seconds)
    signal.pause()
"""


class Run:
    def __init__(self, *command, env=None, **options):
        done = subprocess.run([str(word) for word in command], env=os.environ | (env or {}),
                              capture_output=True, errors="replace", timeout=900, **options)
        self.code, self.out, self.err = done.returncode, done.stdout, done.stderr

    def __repr__(self):
        return f"exit {self.code}\n{self.out[-2000:]}\n{self.err[-2000:]}"

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *parts):
        return self.code == 2 and all(str(part) in self.err for part in parts)


def bayescheck(*arguments, **options):
    return Run(PROGRAM, *arguments, **options)


def check(*arguments, script, **options):
    Path("subject.py").write_text(CLOCK + script)
    return Run(FIXTURE, "check", *arguments, "--", sys.executable, "subject.py", **options)


def wait_until(condition):
    """The limit only keeps a broken program from hanging the tests."""
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def example(name, old="", new=""):
    text = (ROOT / "docs/examples" / name).read_text()
    assert old in text
    return text.replace(old, new) if old else text


def replying(text):
    return f"import sys\nfor line in sys.stdin:\n    print({text!r}, flush=True)\n"


def fixture_suite(*arguments, golden=ROOT / "tests/fixture/golden", **options):
    return Run(FIXTURE, "verify", *arguments, "--golden", golden, **options)


def shard(index, total):
    return {"GTEST_SHARD_INDEX": str(index), "GTEST_TOTAL_SHARDS": str(total)}


def without_times(result):
    return result | {"claims": [claim | {"seconds": 0} for claim in result["claims"]]}


def save(name, header, *columns):
    np.savetxt(name, np.column_stack(columns), delimiter=",", header=header, comments="")
    return name


@pytest.fixture
def tables():
    assert Run(sys.executable, ROOT / "docs/examples/tables.py").code == 0


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
