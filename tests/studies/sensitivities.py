"""`sensitivity` on Gaussian priors with closed forms, and on pairs of chains of one law."""

from functools import partial

import numpy as np

from common import main, run, trials

CHANGES = ["shift", "scaling", "correlation", "rotation", "all"]


def root(c):
    values, vectors = np.linalg.eigh(c)
    return vectors * np.sqrt(values.clip(0)) @ vectors.T


def w2(a, b):
    (m, c), (n, d) = a, b
    return np.sqrt(max(0, ((m - n)**2).sum() + np.trace(c + d - 2 * root(root(c) @ d @ root(c)))))


def columns(x, **more):
    return {f"x{k + 1}": x[:, k] for k in range(x.shape[1])} | more


def gaussian(rng):
    """The change, whether it is paired, and the resolved ratio over the true one, or None."""
    d, n = rng.choice([1, 1, 2, 2, 3, 5, 10]), rng.choice([500, 2000])
    change = rng.choice(CHANGES[:2] if d == 1 else CHANGES)
    size, paired = 10 ** rng.uniform(-2, 0.3), rng.random() < 0.6
    factor = np.diag(rng.choice([1, 0.6, 0.2]) ** np.arange(d, dtype=float))
    mean, moved = np.zeros(d), factor
    if change in ("shift", "all"):
        mean = size * rng.standard_normal(d) / np.sqrt(d)
    if change in ("scaling", "all"):
        moved = moved * np.exp(size / 2 * rng.uniform(-1, 1, rng.choice([1, d])))
    if change in ("correlation", "all"):
        rho = np.tanh(size) * 0.9
        moved = moved @ np.linalg.cholesky((1 - rho) * np.eye(d) + rho)
    if change in ("rotation", "all"):
        turn = np.eye(d)
        turn[:2, :2] = [[np.cos(size), -np.sin(size)], [np.sin(size), np.cos(size)]]
        moved = turn @ moved
    h = np.eye(d)[:1] if rng.random() < 0.5 else rng.standard_normal((rng.integers(1, 3), d))
    y, noise = rng.standard_normal(len(h)) / 2, rng.choice([0.2, 0.5, 1, 3])

    z = rng.standard_normal((n, d))
    files, priors, posteriors = {}, [], []
    for name, m, a in [("a", np.zeros(d), factor), ("b", mean, moved)]:
        x = m + (z if paired else rng.standard_normal((n, d))) @ a.T
        files[name] = columns(x, loglik=-(((x @ h.T - y) / noise)**2).sum(axis=1) / 2)
        c = a @ a.T
        gain = c @ h.T @ np.linalg.inv(h @ c @ h.T + noise**2 * np.eye(len(h)))
        priors.append((m, c))
        posteriors.append((m + gain @ (y - h @ m), c - gain @ h @ c))
    ratio = run(files, "sensitivity", "a", "b", *["--paired"] * paired)["ratio"]
    return change, paired, ratio and ratio * w2(*priors) / w2(*posteriors)


def chains(correlation, rng):
    """Whether anything moved, and whether the intervals of a mean and an sd cover 0."""
    d, n = rng.choice([1, 2, 10]), rng.choice([1000, 4000])
    x = rng.standard_normal((n, 2, d))
    for t in range(1, n):
        x[t] = correlation * x[t - 1] + np.sqrt(1 - correlation**2) * x[t]
    files = {name: columns(x[:, k], loglik=-(x[:, k, 0] - 0.5)**2 / 2)
             for k, name in enumerate("ab")}
    shifts = run(files, "sensitivity", "a", "b", rng.choice(["--posterior", "--shifts-only"]))
    first = shifts["quantities"]["x1"]
    return (any(q["mean_moved"] or q["sd_moved"] for q in shifts["quantities"].values()),
            *(abs(np.diff(first[k])[0]) < 1.96 * first[f"{k}_shift_error"] for k in ("mean", "sd")))


def report(count=1000, seed=1):
    results = trials(gaussian, count, seed)
    for paired in (True, False):
        for change in CHANGES:
            ratios = [r for c, p, r in results if (c, p) == (change, paired)]
            found = [r for r in ratios if r is not None]
            print(f"{change}, paired {paired}: {len(found)} of {len(ratios)} resolved",
                  f"at {min(found):.3f} to {max(found):.3f} of the truth" if found else "")
    for correlation in (0, 0.3, 0.6, 0.9, 0.97, 0.99):
        shares = np.mean(trials(partial(chains, correlation), count, seed), axis=0)
        print("correlation {}: moved {:.1%}; covered {:.1%} and {:.1%}".format(
            correlation, *shares), flush=True)


if __name__ == "__main__":
    main(report)
