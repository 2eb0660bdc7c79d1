"""The families that break one hypothesis each. In all of them one atom stays at 0."""

from collections.abc import Callable

from mpmath import mp, mpf

from stability import regularity
from table import Real, Table, relative


def control(p: Real, mass: Real, x: Real, y: Real, likelihood: Callable[[Real], Real]) -> Real:
    """W' when an atom moves from x to y > x >= 0."""
    before, after = (1 / (1 + (1 - mass) * likelihood(0) / (mass * likelihood(z))) for z in (x, y))
    surplus = (before - after) * x**p if before > after else (after - before) * y**p
    return (min(before, after) * (y - x) ** p + surplus) ** (1 / p)


def distances(p: Real, prior: Real, posterior_power: Real, restored: Real) -> dict[str, Real]:
    return {"prior_distance": prior, "posterior_distance": posterior_power ** (1 / p),
            "control_distance": restored}


def continuity(p: Real, n: Real) -> dict[str, Real]:
    half = mpf(1) / 2
    return distances(p, 2 ** (-1 / p) / n, 2**-p / 6 + n**-p / 3,
                     control(p, half, half, half + 1 / n, lambda x: 1 - mpf(x) / 2))


def bounded_likelihood(p: Real, n: Real) -> dict[str, Real]:
    return distances(p, n ** (-1 / p), (1 + 1 / n) / (1 + n**-p),
                     control(p, n ** (-p - 1), 0, n, lambda x: min(1 + x, 2)))


def integrability(p: Real, n: Real) -> dict[str, Real]:
    mass = n**-p
    return distances(p, 1 / n, mass + mass * (n + 1) ** p * (1 - mass) / (1 + mass),
                     control(p, mass / n, n, n + 1, lambda x: (3 - mp.cospi(x)) / 4))


def evidence(p: Real, n: Real) -> dict[str, Real]:
    return distances(p, n ** (-1 / p) / 2, 2**-p,
                     control(p, 1 / n, mpf(1) / 2, mpf(1), lambda x: (1 + mpf(x)) / 2))


def bounded_metric(n: Real, d: Real) -> dict[str, Real]:
    mass = 1 / n
    return {"bounded_distance": mass + mass * (1 - mass) / (1 + mass) * min(n + 1, d),
            "posterior_distance": integrability(mpf(1), n)["posterior_distance"]}


def local_lipschitz(p: Real, q: Real, n: Real) -> dict[str, Real]:
    mass, d = n**-q, 2**-n
    kept = mass / (2 - mass)
    answers = distances(p, mass ** (1 / p) * d, kept * d**p + (mass - kept) * n**p,
                        control(p, mass, n, n + d, lambda x: 1 - abs(x - mp.nint(x)) / 2))
    return {key: value for key, value in answers.items() if n <= 24 or key != "control_distance"}


def instability(name: str, formula: str, family: Callable[[Real, Real], dict[str, Real]],
                sizes: tuple[int, ...] = (4, 64, 1024, 16384, 262144)) -> Table:
    return Table(
        name=name, formula=formula,
        tolerances={"prior_distance": relative(1e-14), "posterior_distance": relative(2e-14),
                    "control_distance": relative(1e-11)},
        accuracy="a control's crossing mass is as small as 1e-4 of the two weights that give it",
        rows=[{"p": p, "n": n} | family(mpf(p), mpf(n)) for p in (1, 2, 3) for n in sizes])


def two_point_ratio(p: Real, h: Real) -> Real:
    answers = regularity(p, mpf(1), h)
    return answers["posterior_distance"] / answers["prior_distance"]


def tables() -> list[Table]:
    return [
        instability("uniform_continuity", "W = 2^(-1/p)/n; W'^p = 2^-p/6 + n^-p/3; the control "
                    "has L = 1 - min(|x|, 1)/2", continuity, (4, 16, 64, 256, 1024)),
        instability("uniform_bounded_likelihood", "W = n^(-1/p); W'^p = (1 + 1/n)/(1 + n^-p); the "
                    "control has L = min(1 + |x|, 2)", bounded_likelihood),
        instability("uniform_integrability", "eps = n^-p; W = 1/n; W'^p = eps + eps (n + 1)^p "
                    "(1 - eps)/(1 + eps); the control has eps = n^(-p - 1)", integrability),
        instability("uniform_evidence", "W = n^(-1/p)/2; W' = 1/2; the control has L = (1 + x)/2",
                    evidence),
        Table(
            name="uniform_bounded_metric",
            formula="eps = 1/n; W'_1 = eps + min(n + 1, D) eps (1 - eps)/(1 + eps), with the given "
                    "D and with none",
            tolerances={"bounded_distance": relative(1e-12), "posterior_distance": relative(1e-12)},
            accuracy="the solver certifies its cost to 1e-12",
            rows=[{"n": n, "D": d} | bounded_metric(mpf(n), mpf(d))
                  for n in (4, 100, 10**6) for d in (1, 2.5)]),
        Table(
            name="holder_local_lipschitz",
            formula="eps = n^-q; d = 2^-n; w = eps/(2 - eps); W = eps^(1/p) d; W'^p = w d^p + "
                    "(eps - w) n^p; the control has L = 1 - dist(x, Z)/2",
            parameters={"q": 4},
            tolerances={"prior_distance": relative(1e-14), "posterior_distance": relative(1e-14),
                        "control_distance": relative(5e-8)},
            accuracy="the control's crossing mass is as small as 3e-8 of the weights that give it",
            rows=[{"p": p, "n": n} | local_lipschitz(mpf(p), mpf(4), mpf(n))
                  for p in (1, 2, 3) for n in (2, 8, 24, 44)]),
        Table(
            name="lipschitz_two_point",
            formula="ratio^p = 2/3 + 4 h (1 - h)^p/(3 (3 + h) h^p)",
            tolerances={"ratio": relative(1e-8)},
            accuracy="the mass that crosses is over 2e-7, and carries the rounding of two weights",
            rows=[{"p": p, "h": h, "ratio": two_point_ratio(mpf(p), mpf(h))}
                  for p in (1, 2, 3) for h in (1e-2, 1e-4, 1e-6)]),
    ]
