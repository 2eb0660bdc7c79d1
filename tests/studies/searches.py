"""How often the search breaks each inequality of tests/fixture/inequalities.cpp, and how soon.

usage: searches.py [SEEDS [PATTERN]]. With NO_SEARCH=1, as many random cases take its place.
"""

import json
import subprocess
import sys
from collections import defaultdict

import numpy as np

from common import BUILD


def results(seeds, pattern="True.*:Twin.*"):
    """For each claim and seed: whether it failed, and on how many cases."""
    found = defaultdict(list)
    for seed in range(1, seeds + 1):
        done = subprocess.run([BUILD / "tests/inequalities", "verify", pattern, "--json",
                               "--seed", str(seed)], capture_output=True)
        for claim in json.loads(done.stdout)["claims"]:
            found[claim["id"]].append((claim["verdict"] == "fail",
                                       claim["cases"] + claim.get("searched", 0)))
    return found


if __name__ == "__main__":
    for name, runs in sorted(results(int((sys.argv + ["200"])[1]), *sys.argv[2:]).items()):
        cases = [count for failed, count in runs if failed]
        effort = f", after a median of {np.median(cases):.0f} cases" if cases else ""
        print(f"{name:24} fails on {len(cases)} of {len(runs)} seeds{effort}")
