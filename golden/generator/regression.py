"""The Nile and Longley data, solved as whole linear systems."""

from mpmath import mp, mpf

from datasets import LONGLEY, LONGLEY_COLUMNS, NILE
from table import COMPUTED, Real, Table, relative

NILE_MODEL = {"Q": 1469.1, "R": 15099, "first_forecast_variance": 1e7}


def nile_levels(years: int) -> tuple[list[Real], Real, Real]:
    """The levels given the first years, the last one's variance, and the log-likelihood.

    Their precision matrix is tridiagonal. It is eliminated from the last year backwards, which is
    not the order of any filter.
    """
    q, r, p = map(mpf, NILE_MODEL.values())
    diagonal = [1 / r + (1 / p if t == 0 else 1 / q) + (t + 1 < years) / q for t in range(years)]

    def solve(right: list[Real]) -> tuple[list[Real], Real]:
        pivots, x = diagonal.copy(), right.copy()
        for t in reversed(range(years - 1)):
            pivots[t] -= 1 / (q**2 * pivots[t + 1])
            x[t] += x[t + 1] / (q * pivots[t + 1])
        for t in range(years):
            x[t] = (x[t] + (x[t - 1] / q if t > 0 else 0)) / pivots[t]
        return x, mp.fprod(pivots)

    flows = NILE[:years]
    levels, determinant = solve([y / r for y in flows])
    misfit = mp.fsum(y * (y - level) for y, level in zip(flows, levels)) / r
    volume = (2 * mp.pi * r) ** years * p * q ** (years - 1) * determinant
    return levels, solve([0] * (years - 1) + [1])[0][-1], -(misfit + mp.log(volume)) / 2


def nile() -> Table:
    smoothed, variance, log_likelihood = nile_levels(len(NILE))
    rows = [{"year": 1871 + t, "flow": flow, "filtered": nile_levels(t + 1)[0][-1],
             "smoothed": smoothed[t]} for t, flow in enumerate(NILE)]
    rows[-1] |= {"log_likelihood": log_likelihood, "forecast_variance": variance + NILE_MODEL["Q"]}
    return Table(
        name="nile", formula="level' = level + N(0, Q); flow = level + N(0, R); the first forecast "
        "has the mean 0",
        origin=f"{COMPUTED}; flows from G. W. Cobb (1978), Biometrika 65, in the public domain",
        parameters=NILE_MODEL, accuracy="a few roundings in each of 100 steps", rows=rows,
        tolerances={key: relative(1e-13)
                    for key in ("filtered", "smoothed", "log_likelihood", "forecast_variance")})


def longley() -> list[Table]:
    design = mp.matrix([[1, *row[1:]] for row in LONGLEY])
    solution = mp.lu_solve(design.T * design, design.T * mp.matrix([row[0] for row in LONGLEY]))
    certified = [-3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683,
                 -1.03322686717359, -0.0511041056535807, 1829.15146461355]
    assert all(abs(ours / theirs - 1) < 1e-13 for ours, theirs in zip(solution, certified))
    return [
        Table(name="longley", formula="employed regressed on a constant and the other inputs",
              origin=f"{COMPUTED}; data from J. W. Longley (1967), JASA 62, in the public domain",
              tolerances={"fitted": relative(1e-12)}, accuracy="its terms cancel by a factor of 60",
              rows=[dict(zip(LONGLEY_COLUMNS, row)) | {"fitted": fitted}
                    for row, fitted in zip(LONGLEY, design * solution)]),
        Table(name="longley_certified", formula="the coefficients B0 to B6 of longley.json",
              origin="published in the NIST Statistical Reference Datasets, to 15 digits",
              tolerances={"coefficient": relative(1e-10)}, accuracy="10 digits",
              rows=[{"index": i, "coefficient": b} for i, b in enumerate(certified)]),
    ]


def tables() -> list[Table]:
    return [nile(), *longley()]
