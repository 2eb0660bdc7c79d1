"""Systematic resampling, for `bayescheck check resampler`."""

import json
import sys

import numpy as np

for line in sys.stdin:
    request = json.loads(line)
    rng, n = np.random.default_rng(request["seed"]), len(request["weights"])
    positions = (np.arange(n) + rng.random((request["repeats"], 1))) / n
    parents = np.searchsorted(np.cumsum(request["weights"]), positions, side="right")
    counts = [np.bincount(row, minlength=n).tolist() for row in parents]
    print(json.dumps({"counts": counts}), flush=True)
