"""Writes the tables of the manual's examples into the current folder."""

import json
from typing import Any

import numpy as np


def save(name: str, **columns: Any) -> None:
    np.savetxt(name, np.column_stack(list(columns.values())), delimiter=",",
               header=",".join(columns), comments="")


def darcy(name: str, z: Any, h: float) -> None:
    """Draws of the prior z (e + h n), with the log-likelihood of the pressure 0.55."""
    x1, x2 = z * (h + 1) / np.sqrt(2), z * (h - 1) / np.sqrt(2)
    left, right = 1.5 + np.tanh(x1) / 2, 1.5 + np.tanh(x2) / 2
    save(name, x1=x1, x2=x2, kappa=left, loglik=-((0.55 - right / (left + right)) / 0.15) ** 2 / 2)


rng = np.random.RandomState(1)
z = rng.standard_normal(2000)
darcy("exact.csv", z, 0)
darcy("turned.csv", z, 0.1)
darcy("barely_turned.csv", z, 1e-6)
darcy("exact_again.csv", rng.standard_normal(2000), 0)

h = 10.0 ** -np.arange(1, 10)
save("errors.csv", h=h, error=abs((np.sin(1 + h) - np.sin(1 - h)) / (2 * h) - np.cos(1)))

level = np.cumsum(rng.standard_normal(100))
save("levels.csv", day=np.arange(100), level=level + 2 * rng.standard_normal(100))
with open("model.json", "w") as file:
    json.dump({"mean": [0], "cov": [[100]], "F": [[1]], "Q": [[1]], "H": [[1]], "R": [[4]]}, file)

for name, spread in [("wide", 1.0), ("narrow", 0.75)]:
    for chain in range(1, 5):
        x = rng.standard_normal((1000, 2))
        for t in range(1, 1000):
            x[t] = 0.8 * x[t - 1] + 0.6 * x[t]
        save(f"{name}-{chain}.csv", mu=x[:, 0], tau=5 + spread * x[:, 1])
