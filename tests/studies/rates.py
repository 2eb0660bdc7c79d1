"""`rate` on tables from right and wrong methods."""

from collections import Counter

import numpy as np

from common import main, run, trials


def verdict(x, errors, expected, digits=6):
    rounded = [float(f"{error:.{digits}g}") for error in errors]
    return run({"t": {"x": x, "error": rounded}}, "rate", "t", f"--expect={expected}")["verdict"]


def monte_carlo(rng, expected=-0.5):
    """Separate or nested samples, normal or skewed, as single runs, averages or replicates."""
    sizes = 16.0 * rng.choice([2, 2, 4, 10]) ** np.arange(rng.integers(3, 13))
    runs = rng.choice([1, 1, 2, 5, 10, 30, 100, 1000])
    nested = rng.random() < 0.5
    counts = np.diff(sizes, prepend=0) if nested else sizes
    shape = (runs, len(sizes))
    sums = (rng.gamma(counts, size=shape) - counts if rng.random() < 0.5
            else np.sqrt(counts) * rng.standard_normal(shape))
    errors = (sums.cumsum(axis=1) if nested else sums) / sizes
    if runs <= 100 and rng.random() < 0.5:
        return verdict(np.tile(sizes, runs), errors.ravel(), expected)
    return verdict(sizes, np.sqrt((errors**2).mean(axis=0)), expected)


def monte_carlo_against_a_faster_rate(rng):
    return monte_carlo(rng, rng.choice([-0.65, -0.75, -1]))


def convergent(rng, levels):
    order = rng.choice([1, 2, 3, 4])
    h = 0.25 * 0.5 ** np.arange(levels)
    return order, h, 10 ** rng.uniform(-3, 3) * h**order * (1 + rng.uniform(-1, 1) * h)


def right_order(rng):
    order, h, errors = convergent(rng, rng.integers(5, 10))
    return verdict(h, errors, order, 3)


def wrong_order(rng):
    order, h, errors = convergent(rng, rng.integers(4, 10))
    return verdict(h, errors, order + rng.choice([-0.5, 0.15, 0.5, 1]), 3)


def round_off(rng):
    """A central difference, down to where round-off rules."""
    x, h = rng.uniform(0.3, 1.2), 0.1 * rng.choice([0.5, 0.25, 0.1]) ** np.arange(40)
    h = h[h > 1e-10]
    return verdict(h, (np.sin(x + h) - np.sin(x - h)) / (2 * h) - np.cos(x), 2)


def stalling(rng):
    """A limit that is wrong by 1e-1 to 1e-5 of the first error, and shows in the last rows."""
    order, h, errors = convergent(rng, 40)
    limit = errors[0] * 10 ** rng.uniform(-5, -1) * rng.choice([-1, 1])
    rows = (errors > abs(limit)).sum() + rng.integers(2, 8)
    errors = (errors + limit) * np.exp(rng.choice([0, 0.02, 0.1]) * rng.standard_normal(40))
    return verdict(h[:rows], errors[:rows], order)


def diverging(rng):
    """The last rows climb to between the first error and 1e30 times that."""
    order, h, errors = convergent(rng, rng.integers(4, 16))
    rows = rng.integers(1, 4)
    top = errors[0] * 10 ** rng.choice([rng.uniform(0, 1), rng.uniform(0, 30)])
    errors[-rows:] = np.geomspace(errors[-rows - 1], top, rows + 1)[1:]
    return verdict(h, errors, order)


def report(count=1000, seed=1):
    for trial, share in [(monte_carlo, 10), (monte_carlo_against_a_faster_rate, 1),
                         (right_order, 1), (wrong_order, 1), (round_off, 1), (stalling, 1),
                         (diverging, 1)]:
        print(trial.__name__, dict(Counter(trials(trial, share * count, seed))), flush=True)


if __name__ == "__main__":
    main(report)
