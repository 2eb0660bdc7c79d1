"""An extended Kalman filter for range and bearing, ready for `bayescheck check calibration`."""

import json
import sys
from typing import Any

import numpy as np

# The state is (east, north, and their speeds). The target passes due west, where bearings jump.
F = np.kron([[1, 1], [0, 1]], np.eye(2))
Q = np.kron([[1 / 3, 1 / 2], [1 / 2, 1]], 0.1 * np.eye(2))
R = np.diag([2, 0.01])**2
START, COV = np.array([-400.0, 40, 0, -4]), np.diag([10, 10, 1, 1])**2


def measure(x: Any) -> Any:
    return np.array([np.hypot(x[0], x[1]), np.arctan2(x[1], x[0])])


def track(data: list[Any]) -> tuple[Any, Any]:
    m, p = START, COV
    for y in data:
        m, p = F @ m, F @ p @ F.T + Q
        distance = np.hypot(m[0], m[1])
        h = np.array([[m[0], m[1], 0, 0], [-m[1] / distance, m[0] / distance, 0, 0]]) / distance
        innovation = y - measure(m)
        innovation[1] = (innovation[1] + np.pi) % (2 * np.pi) - np.pi
        gain = np.linalg.solve(h @ p @ h.T + R, h @ p).T
        m, p = m + gain @ innovation, p - gain @ h @ p
    return m, p


def fit(rng: Any) -> dict[str, Any]:
    x, data = rng.multivariate_normal(START, COV), []
    for noise in rng.multivariate_normal(np.zeros(4), Q, 12):
        x = F @ x + noise
        data.append(rng.normal(measure(x), np.sqrt(R.diagonal())))
    mean, cov = track(data)
    return {"truth": x.tolist(), "mean": mean.tolist(), "cov": cov.tolist()}


for line in sys.stdin:
    print(json.dumps(fit(np.random.default_rng(json.loads(line)["seed"]))), flush=True)
