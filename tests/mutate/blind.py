"""Tries random faults on the claims, and then on the tests that concern the faulty folder."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

from faulty import LIBRARY, ROOT, build, users
from operators import OPERATORS, shuffled

FOLDERS = "core measure transport stability mcmc filter stats check".split()
PROGRAMS = ["bayescheck", "tests/unit_tests", "tests/fault_zoo", "tests/fixture_suite"]
TRIES = 4  # for each fault of the sample, since some do not compile
SECONDS = 400  # for one gate

JUDGING = "*Judge:Pcn.Gen*:Pcn.Sim*:Pcn.Inv*Quad*:Calib*:Kalman.Match*:Extended.Red*:Transport.*"
# By the first prefix that fits: the claims, the rows of the zoo, and the files of tests/cli.
GATES = {
    "check/calibration": (JUDGING, "calibration", "own_models models"),
    "check/model": (JUDGING, "model, ", "own_models models"),
    "check/density": ("Density.*", "density, ", "density"),
    "check/distance": (JUDGING, "distance", "check"),
    "check/draws": (JUDGING, None, "draws"),
    "check/ensemble": (JUDGING, "ensemble", "trackers evidence check"),
    "check/resampler": (JUDGING, "resampler", "trackers"),
    "check/sampler": (JUDGING, "sampler", "evidence check"),
    "check/filter": (JUDGING, "", "trackers evidence check"),
    "check/oracles": ("*", "", "filter trackers"),
    "check": (JUDGING, "", "draws trackers evidence check own_models models"),
    "stats": ("*", "", "rate draws filter"),
    "stability": ("*", None, "sensitivity"),
    "": ("*", None, "files filter"),
}


def first_red(command, red, folder):
    """The first line of output that matches, or how the command ended; None if it is green."""
    environment = os.environ | {"BAYESCHECK_BUILD": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    # A faulty loop may allocate without end.
    with subprocess.Popen(["prlimit", f"--as={6 << 30}", "--core=0", *map(str, command)], text=True,
                          errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env=environment, start_new_session=True) as process:
        clock = threading.Timer(SECONDS, os.killpg, [process.pid, signal.SIGKILL])
        clock.start()
        found = next(filter(None, (re.search(red, line) for line in process.stdout)), None)
        clock.cancel()
        if found:
            os.killpg(process.pid, signal.SIGTERM)
            return found[1]
        return f"exit {process.returncode}" if process.wait() else None


def first_objection(folder, claims, rows, tests):
    gates = {"the claims": ([folder / "bayescheck", "verify", claims, "--jobs", 1, "--timeout", 40,
                             "--golden", ROOT / "golden"], r"^(?i:fail) +(\S+)"),
             "the unit tests": ([folder / "tests/unit_tests"], r"FAILED +\] (\S+)"),
             "the zoo": ([folder / "tests/fault_zoo", "table" if rows else "quick", 1, rows],
                         "(.*): unexpected"),
             "the commands' tests": ([sys.executable, "-B", "-m", "pytest", "-qx",
                                      *(ROOT / f"tests/cli/test_{name}.py"
                                        for name in tests.split())], r"^FAILED \S*::(\w+)")}
    if rows is None:
        del gates["the zoo"]
    for name, (command, red) in gates.items():
        if objection := first_red(command, red, folder):
            return name, objection
    return None


def heading(fault):
    return f"{fault.path.relative_to(LIBRARY)}:{fault.number}"


def try_out(candidates, chosen):
    for fault in candidates:
        if chosen and not any(text in f"{heading(fault)} {fault.old}" for text in chosen):
            continue
        with tempfile.TemporaryDirectory() as folder:
            if not build(fault.path, fault.apply(), Path(folder), PROGRAMS):
                continue
            gates = next(GATES[start] for start in GATES if heading(fault).startswith(start))
            objection = first_objection(Path(folder), *gates)
        verdict = "caught by {}: {}".format(*objection) if objection else "SURVIVES"
        print(f"{heading(fault)}: {verdict}\n- {fault.old.strip()}\n+ {fault.new.strip()}\n",
              flush=True)
        return objection[0] if objection else "nothing"
    return None


def control(path):
    """Every gate must be green on a program that is built in the same way without a fault."""
    tests = " ".join({name for *_, tests in GATES.values() for name in tests.split()})
    with tempfile.TemporaryDirectory() as folder:
        assert build(path, path.read_text(), Path(folder), PROGRAMS)
        return first_objection(Path(folder), "*", "", tests)


def run(pool, count, seed, folders, chosen):
    """A header counts if only one batch compiles it; the others hold declarations."""
    paths = [path for path, sources in users().items()
             if any(path.is_relative_to(LIBRARY / folder) for folder in folders)
             and path.exists() and len(sources) == 1]
    orders = [shuffled(paths, operator, seed) for operator in OPERATORS]
    sample = [orders[k % len(orders)][k // len(orders) * TRIES:][:TRIES] for k in range(count)]
    unbroken = None if chosen else pool.submit(control, paths[0])
    tally = Counter(filter(None, pool.map(lambda faults: try_out(faults, chosen), sample)))
    if unbroken and unbroken.result():
        sys.exit("These results mean nothing: without a fault, {} fail: {}".format(
            *unbroken.result()))
    for name, caught in tally.most_common():
        print(f"{caught:4} of {tally.total()} faults are caught by {name}")
    return "nothing" not in tally
