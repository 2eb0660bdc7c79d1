"""Perturbed observations, for `bayescheck check ensemble --kind stochastic`."""

import json
import sys

import numpy as np

for line in sys.stdin:
    request = json.loads(line)
    x, h, r, y = (np.array(request[key]) for key in ("members", "H", "R", "y"))
    p = np.atleast_2d(np.cov(x.T))
    gain = np.linalg.solve(h @ p @ h.T + r, h @ p).T
    noise = np.random.default_rng(request["seed"]).standard_normal((len(x), len(y)))
    members = x + (y + noise @ np.linalg.cholesky(r).T - x @ h.T) @ gain.T
    print(json.dumps({"members": members.tolist()}), flush=True)
