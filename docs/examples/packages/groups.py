"""Checks a Stan model of a regression with 6 groups of 4: python groups.py groups.stan"""

import sys
from typing import Any

import numpy as np

import bayescheck

GROUP = np.repeat(np.arange(6), 4)


def simulate(rng: np.random.Generator) -> tuple[dict[str, Any], dict[str, Any]]:
    mu, beta, z = rng.normal(0, 2), rng.normal(0, 1), rng.normal(size=6)
    tau, sigma = rng.exponential(1), abs(rng.normal(0, 1))
    x = rng.normal(size=24)
    y = rng.normal(mu + tau * z[GROUP] + beta * x, sigma)
    return ({"mu": mu, "beta": beta, "z": z, "log_tau": np.log(tau), "sigma": sigma},
            {"N": 24, "J": 6, "group": GROUP + 1, "x": x, "y": y})


if __name__ == "__main__":
    print("pass:", bayescheck.stan.check(sys.argv[1], simulate)["summary"])
