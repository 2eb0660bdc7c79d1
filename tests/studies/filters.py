"""`filter` on stiff, unstable and gappy models, against the textbook recursions in mpmath.

Those subtract covariances, so 50 digits are often too few. They take 300, and more until a run
with half as many again gives the same doubles.
"""

import json
from collections import Counter

import mpmath
import numpy as np

from common import main, run, trials

exact = np.frompyfunc(mpmath.mpf, 1, 1)


def textbook(model, data, digits):
    """The filter, and Durbin and Koopman's smoother."""
    with mpmath.workdps(digits):
        m, p, f, q, h, r = (exact(model[key]) for key in ("mean", "cov", "F", "Q", "H", "R"))
        steps, loglik = [], 0
        for y in data:
            m, p = f @ m, f @ p @ f.T + q
            seen = ~np.isnan(y)
            score, information = 0 * m, 0 * p
            if seen.any():
                s = mpmath.matrix((h[seen] @ p @ h[seen].T + r[seen][:, seen]).tolist())
                inverse, innovation = np.array((s**-1).tolist()), exact(y[seen]) - h[seen] @ m
                loglik -= (innovation @ inverse @ innovation
                           + mpmath.log(abs(mpmath.det(2 * mpmath.pi * s)))) / 2
                score, information = h[seen].T @ inverse @ innovation, h[seen].T @ inverse @ h[seen]
            keep = np.eye(len(m), dtype=int) - p @ information
            m, p = m + p @ score, keep @ p
            steps.append((m, (p + p.T) / 2, score, information, keep))
            p = steps[-1][1]
        later, later_information, smoothed = 0 * m, 0 * p, []
        for m, p, score, information, keep in reversed(steps):
            smoothed.insert(0, (m + p @ later, p - p @ later_information @ p))
            later = f.T @ (score + keep.T @ later)
            later_information = f.T @ (information + keep.T @ later_information @ keep) @ f
        arrays = [np.array([step[k] for step in track], float)
                  for track in (steps, smoothed) for k in (0, 1)]
        return dict(zip(["means", "covs", "smoothed_means", "smoothed_covs"], arrays),
                    loglik=float(loglik))


def truth(model, data, digits=300):
    while True:
        answer, finer = (textbook(model, data, d) for d in (digits, digits * 3 // 2))
        if worst_error(answer, finer) < 1e-6:
            return finer
        digits *= 2


def worst_error(answer, right):
    """As a share of the bound: 1e-6 of an sd, or the rounding of the value."""
    worst = abs(answer["loglik"] - right["loglik"]) / (1e-6 + 1e-12 * abs(right["loglik"]))
    for prefix in ("", "smoothed_"):
        means, covs = right[prefix + "means"], right[prefix + "covs"]
        sd = np.sqrt(abs(np.einsum("tii->ti", covs))).clip(1e-150)
        worst = np.max([
            worst, (abs(answer[prefix + "means"] - means) / (1e-6 * sd + 3e-16 * abs(means))).max(),
            (abs(answer[prefix + "covs"] - covs) / (2e-6 * sd[:, None] * sd[:, :, None])).max()])
    return worst


def covariance(rng, n, decades, may_be_singular=True):
    a = rng.standard_normal((n, n)) if rng.random() < 0.6 else np.eye(n)
    if may_be_singular and rng.random() < 0.3:
        a = np.round(2 * a[:, :rng.integers(0, n)])
    a = a * 2.0 ** np.round(3.32 * rng.uniform(-decades, decades, rng.choice([1, n])))[:, None]
    return np.triu(a @ a.T) + np.triu(a @ a.T, 1).T


def hard_problem(rng):
    n, m, steps = rng.integers(1, 5), rng.integers(1, 4), rng.choice([5, 30, 120], p=[.3, .5, .2])
    decades = rng.choice([0, 2, 5, 9])
    f = [rng.standard_normal((n, n)), np.eye(n), np.eye(n) + np.eye(n, k=1),
         np.diag(rng.uniform(0.1, 1, n))][rng.integers(4)]
    f = f / abs(np.linalg.eigvals(f)).max() * rng.choice([0.5, 1, 1, 1.1, 1.5, 3])
    h = rng.standard_normal((m, n)) if rng.random() < 0.5 else rng.integers(0, 2, (m, n)) * 1.0
    model = {"mean": rng.standard_normal(n) * 10.0 ** rng.choice([0, 0, 6, 14]), "F": f, "H": h,
             "cov": covariance(rng, n, decades) * 2.0 ** rng.choice([0, 0, 24, 60, 120]),
             "Q": covariance(rng, n, decades), "R": covariance(rng, m, decades, False)}

    def noise(key):
        return np.sqrt(np.diag(model[key])) * rng.standard_normal(len(model[key]))

    x, data = model["mean"] + noise("cov"), rng.standard_normal((steps, m))
    for t in range(steps if rng.random() < 0.6 else 0):
        x = f @ x + noise("Q")
        data[t] = h @ x + noise("R")
    data[rng.random((steps, m)) < rng.choice([0, 0.3, 0.9])] = np.nan
    if rng.random() < 0.4:
        first = rng.choice([0, rng.integers(steps)])
        data[first:first + rng.integers(steps)] = np.nan
    return model, data


def solve(model, data, *options):
    files = {"model": json.dumps({key: np.asarray(value).tolist() for key, value in model.items()}),
             "data": {f"y{k}": data[:, k] for k in range(data.shape[1])}}
    return run(files, "filter", "model", "data", "--columns", ",".join(files["data"]), *options)


def trial(rng):
    """The worst error as a share of the bound, or the refusal."""
    model, data = hard_problem(rng)
    answer = solve(model, data, "--smooth")
    return answer.get("refused") or worst_error(answer, truth(model, data))


def report(count=3000, seed=1):
    results = trials(trial, count, seed)
    errors = np.array([result for result in results if not isinstance(result, str)])
    print(f"{len(errors)} answered, {(~(errors <= 1)).sum()} beyond the bound; the worst error is",
          f"{errors.max():.3g} of it")
    print("refused:", Counter(" ".join(r.split()[3:8]) for r in results if isinstance(r, str)))


if __name__ == "__main__":
    main(report)
