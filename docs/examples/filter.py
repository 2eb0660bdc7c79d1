"""An extended Kalman filter, for `bayescheck check filter` and `bayescheck check extended`."""

import json
import sys
import traceback
from typing import Any

import numpy as np


def run(request: dict[str, Any]) -> dict[str, Any]:
    def link(x: Any) -> tuple[Any, Any]:
        """Its value and its slopes."""
        return (np.tanh(x), np.cosh(x) ** -2) if request["link"] == "tanh" else (x, 1)

    m, p = np.array(request["mean"]), np.array(request["cov"])
    means, covs = [], []
    for step in request["steps"]:
        f, q, h, r = (np.array(step[key]) for key in "FQHR")
        value, slopes = link(m)
        m, p = f @ value, (f * slopes) @ p @ (f * slopes).T + q
        if step["y"] is not None:
            value, slopes = link(m)
            tangent = h * slopes
            gain = np.linalg.solve(tangent @ p @ tangent.T + r, tangent @ p).T
            m, p = m + gain @ (step["y"] - h @ value), p - gain @ tangent @ p
        means.append(m.tolist())
        covs.append(p.tolist())
    return {"means": means, "covs": covs}


for line in sys.stdin:
    try:
        reply = run(json.loads(line))
    except Exception as error:
        traceback.print_exc()
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
