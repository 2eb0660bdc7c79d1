"""The families that attain the Hoelder and Lipschitz rates, from closed forms."""

from mpmath import mp, mpf

from table import Real, Table, relative


def tail(p: Real, q: Real, n: Real) -> dict[str, Real]:
    mass = n**-q
    kept = mass / (2 - mass)
    return {"prior_distance": mass ** (1 / p),
            "posterior_distance": (kept + (mass - kept) * n**p) ** (1 / p)}


def regularity(p: Real, beta: Real, h: Real) -> dict[str, Real]:
    crossing = 2 * h**beta / (3 * (3 + h**beta))
    return {"prior_distance": h / 2 ** (1 / p),
            "posterior_distance": (h**p / 3 + crossing * (1 - h) ** p) ** (1 / p)}


def stability_constant(p: Real, lipschitz: Real, oscillation: Real, poincare: Real) -> Real:
    centering = 2 ** abs(1 - 2 / p)
    return mp.exp(oscillation / p) + centering * lipschitz * poincare * mp.exp(oscillation)


def shifted_uniform(p: Real, h: Real) -> dict[str, Real]:
    """The posterior densities are proportional to 1 + min(x, 1), so their quantiles are roots."""
    below_one = (4 - (1 + h) ** 2) / 2
    total = below_one + 2 * h

    def gap(u: Real) -> Real:
        mass = u * total
        shifted = (mp.sqrt((1 + h) ** 2 + 2 * mass) - 1 if mass < below_one
                   else 1 + (mass - below_one) / 2)
        return shifted - (mp.sqrt(1 + 3 * u) - 1)

    cost = mp.quad(lambda u: (gap(u) / h) ** p, [0, below_one / total, 1])
    return {"prior_distance": h,
            "posterior_distance": h * cost ** (1 / p),
            "stability_constant": stability_constant(p, 1, mp.log(2), mpf(1) / 2)}


def tables() -> list[Table]:
    return [
        Table(
            name="holder_tail",
            formula="eps = n^-q; w = eps/(2 - eps); W^p = eps; W'^p = w + (eps - w) n^p",
            tolerances={"prior_distance": relative(1e-14), "posterior_distance": relative(1e-14)},
            accuracy="nothing cancels, as light atoms keep their relative accuracy",
            rows=[{"p": p, "q": q, "n": n} | tail(mpf(p), mpf(q), mpf(n))
                  for p in (1, 2, 3) for q in (4, 12) for n in (2, 100, 10**6)],
        ),
        Table(
            name="holder_regularity",
            formula="W^p = h^p/2; W'^p = h^p/3 + 2 h^beta (1 - h)^p/(3 (3 + h^beta))",
            tolerances={"prior_distance": relative(1e-14), "posterior_distance": relative(1e-10)},
            accuracy="the mass that crosses is over 2e-5, and carries the rounding of two weights",
            rows=[{"p": p, "beta": beta, "h": h} | regularity(mpf(p), mpf(beta), mpf(h))
                  for p in (1, 2, 3) for beta in (0.25, 0.5, 1) for h in (0.5, 1e-2, 1e-4)],
        ),
        Table(
            name="lipschitz_rate",
            formula="uniform priors on [0, 1] and [h, 1 + h]; L = (1 + min(x, 1))/2; W' from the "
                    "closed-form quantiles; C_stab = 2^(1/p) + 2^|1 - 2/p|",
            tolerances={"prior_distance": relative(1e-11, 1e-14),
                        "posterior_distance": relative(1e-11, 1e-14),
                        "stability_constant": relative(1e-14)},
            accuracy="the library's quadrature aims at 1e-12, and a quantile has a few roundings",
            rows=[{"p": p, "h": h} | shifted_uniform(mpf(p), mpf(h))
                  for p in (1.5, 2, 3) for h in (0.5, 1e-2, 1e-5)],
        ),
    ]
