"""pCN in NumPy, ready for `bayescheck check sampler --pcn -- python3 sampler.py`."""

import json
import sys
from typing import Any

import numpy as np

LINKS: dict[str, Any] = {"identity": np.positive, "tanh": np.tanh, "square": np.square}


def sample(request: dict[str, Any]) -> Any:
    mean, cov, h, r, y, u = (np.array(request[k]) for k in ("mean", "cov", "H", "R", "y", "starts"))
    beta, rng = request["beta"], np.random.default_rng(request["seed"])
    lower, upper = (np.array(request.get(k), float) for k in ("lower", "upper"))  # NaN if none

    def potential(x: Any) -> Any:
        residual = y - LINKS[request["link"]](x) @ h.T
        return np.sum(residual @ np.linalg.inv(r) * residual, axis=1) / 2

    for _ in range(request["steps"]):
        noise = rng.standard_normal(u.shape) @ np.linalg.cholesky(cov).T
        v = mean + np.sqrt(1 - beta**2) * (u - mean) + beta * noise
        accepted = np.log(rng.random(len(u))) < potential(u) - potential(v)
        accepted &= ~np.any((v < lower) | (v > upper), axis=1)
        u = np.where(accepted[:, None], v, u)
    return u


for line in sys.stdin:
    print(json.dumps({"states": sample(json.loads(line)).tolist()}), flush=True)
