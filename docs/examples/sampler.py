"""pCN in NumPy, ready for `bayescheck check sampler --pcn -- python3 sampler.py`."""

import json
import sys
from typing import Any

import numpy as np


def sample(request: dict[str, Any]) -> Any:
    mean, cov, h, r, y, u = (np.array(request[k]) for k in ("mean", "cov", "H", "R", "y", "starts"))
    beta, rng = request["beta"], np.random.default_rng(request["seed"])

    def potential(x: Any) -> Any:
        residual = y - (np.tanh(x) if request["link"] == "tanh" else x) @ h.T
        return np.sum(residual @ np.linalg.inv(r) * residual, axis=1) / 2

    for _ in range(request["steps"]):
        noise = rng.standard_normal(u.shape) @ np.linalg.cholesky(cov).T
        v = mean + np.sqrt(1 - beta**2) * (u - mean) + beta * noise
        accepted = np.log(rng.random(len(u))) < potential(u) - potential(v)
        u = np.where(accepted[:, None], v, u)
    return u


for line in sys.stdin:
    print(json.dumps({"states": sample(json.loads(line)).tolist()}), flush=True)
