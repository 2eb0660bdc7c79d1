"""A bootstrap particle filter, for `bayescheck check filter --particles 1000`."""

import json
import sys
from typing import Any

import numpy as np


def run(request: dict[str, Any]) -> dict[str, Any]:
    rng, n = np.random.default_rng(request["seed"]), request["particles"]
    x = rng.multivariate_normal(request["mean"], request["cov"], n)
    logs = np.zeros(n)
    means, covs = [], []
    for step in request["steps"]:
        f, q, h, r = (np.array(step[key]) for key in "FQHR")
        x = x @ f.T + rng.multivariate_normal(np.zeros(len(q)), q, n)
        if step["y"] is not None:
            residual = step["y"] - x @ h.T
            logs = logs - np.sum(residual @ np.linalg.inv(r) * residual, axis=1) / 2
        w = np.exp(logs - logs.max())
        w /= w.sum()
        anomalies = x - w @ x
        means.append((w @ x).tolist())
        covs.append((w * anomalies.T @ anomalies).tolist())
        if 1 / (w @ w) < n / 2:
            x, logs = x[rng.choice(n, n, p=w)], np.zeros(n)
    return {"means": means, "covs": covs}


for line in sys.stdin:
    print(json.dumps(run(json.loads(line))), flush=True)
