"""A program for `bayescheck check density`: rate ~ Gamma(2, 1), and five counts ~ Poisson(rate)."""

import json
import sys
from typing import Any

import numpy as np


def simulate(count: int, rng: Any) -> tuple[Any, Any]:
    rate = rng.gamma(2, size=count)
    return np.log(rate), rng.poisson(rate[:, None], (count, 5))


def logp(log_rate: Any, counts: Any) -> Any:
    prior = log_rate - np.exp(log_rate)
    jacobian = log_rate
    return prior + jacobian + counts.sum(axis=1) * log_rate - 5 * np.exp(log_rate)


def main() -> None:
    for request in map(json.loads, sys.stdin):
        reply: dict[str, Any]
        if request["op"] == "simulate":
            params, data = simulate(request["count"], np.random.default_rng(request["seed"]))
            reply = {"params": {"log_rate": params.tolist()}}
        elif request["op"] == "data":
            reply = {"names": [f"counts[{k}]" for k in range(5)]}
        else:
            points, counts = params[request["replicates"]], data[request["replicates"]]
            points[request["edited"]] = request["values"]  # every index is 0, for one parameter
            for point, k in zip(request.get("swapped", []), request.get("data", [])):
                counts[point, k] = next(y for y in data[:, k] if y != counts[point, k])
            reply = {"values": logp(points, counts).tolist()}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
