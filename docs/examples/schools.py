"""Eight schools in NumPy, ready for `bayescheck check model` and `bayescheck check calibration`.

mu ~ N(0, 5²), tau ~ half-Cauchy(5), theta_j ~ N(mu, tau²) and y_j ~ N(theta_j, SIGMA_j²).
Each array has a row for each replicate or chain.
"""

import json
import sys
from typing import Any

import numpy as np

SIGMA = np.array([15, 10, 16, 11, 9, 11, 10, 18])  # Rubin (1981)
Arrays = dict[str, Any]


def simulate(count: int, rng: Any) -> tuple[Arrays, Any]:
    mu = rng.normal(0, 5, (count, 1))
    tau = np.abs(5 * rng.standard_cauchy((count, 1)))
    theta = rng.normal(mu, tau, (count, 8))
    return {"mu": mu, "tau": tau, "theta": theta}, rng.normal(theta, SIGMA)


def sweep(state: Arrays, y: Any, rng: Any) -> Arrays:
    """Draws tau and then mu with theta integrated out, and last theta."""
    def log_density(tau: Any) -> Any:
        variance = SIGMA**2 + tau**2
        misfit = np.log(variance) + (y - state["mu"])**2 / variance
        return -np.log1p((tau / 5)**2) - misfit.sum(axis=1, keepdims=True) / 2

    old = state["tau"]
    new = old * np.exp(rng.normal(0, 1.5, old.shape))
    log_ratio = log_density(new) - log_density(old) + np.log(new / old)
    tau = np.where(np.log(rng.random(old.shape)) < log_ratio, new, old)

    weight = 1 / (SIGMA**2 + tau**2)
    precision = 1 / 25 + weight.sum(axis=1, keepdims=True)
    mu = rng.normal((weight * y).sum(axis=1, keepdims=True) / precision, precision**-0.5)
    share = tau**2 * weight
    theta = rng.normal(mu + share * (y - mu), SIGMA * np.sqrt(share))
    return {"mu": mu, "tau": tau, "theta": theta}


def report(state: Arrays, y: Any) -> Arrays:
    loglik = -(((y - state["theta"]) / SIGMA)**2).sum(axis=1) / 2
    return {name: x.tolist() for name, x in (state | {"loglik": loglik}).items()}


def replicates(request: Arrays, rng: Any) -> Arrays:
    state, y = simulate(request["count"], rng)
    before = report(state, y)
    for _ in range(request["steps"]):
        state = sweep(state, y, rng)
    return {"before": before, "after": report(state, y)}


def fit(request: Arrays, rng: Any) -> Arrays:
    truth, y = simulate(1, rng)
    state, _ = simulate(2, rng)  # where the two chains start
    path = []
    for step in range(100):
        state = sweep(state, y, rng)
        if step >= 50:  # after the warm-up
            path.append(state)
    chains = [{name: np.array([draw[name][c] for draw in path]) for name in truth} for c in (0, 1)]
    return {"seed": request["seed"], "truth": report(truth, y),
            "chains": [report(chain, y) for chain in chains]}


for line in sys.stdin:
    request = json.loads(line)
    answer = replicates if request["op"] == "model" else fit
    print(json.dumps(answer(request, np.random.default_rng(request["seed"]))), flush=True)
