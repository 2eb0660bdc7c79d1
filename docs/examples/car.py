"""A tracker that has the model of car.json compiled in, for `bayescheck check filter --model`."""

import json
import sys

import numpy as np

F = np.kron([[1, 1], [0, 1]], np.eye(2))
Q = 0.12 * np.kron([[1 / 3, 1 / 2], [1 / 2, 1]], np.eye(2))
H, R = np.eye(2, 4), 4 * np.eye(2)

for line in sys.stdin:
    m, p = np.array([0, 0, 1, 0.5]), np.diag([4.0, 4, 1, 1])
    means, covs = [], []
    for step in json.loads(line)["steps"]:
        m, p = F @ m, F @ p @ F.T + Q
        if step["y"] is not None:
            gain = np.linalg.solve(H @ p @ H.T + R, H @ p).T
            m, p = m + gain @ (step["y"] - H @ m), p - gain @ H @ p
        means.append(m.tolist())
        covs.append(p.tolist())
    print(json.dumps({"means": means, "covs": covs}), flush=True)
