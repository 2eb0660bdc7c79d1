"""pCN on the prior N(0, 1) with the potential u^2/2."""

from mpmath import mp, mpf

from table import Real, Table, relative


def move_probability(u: Real, beta: Real) -> Real:
    """E min(1, exp((u^2 - v^2)/2)) for v ~ N(c, beta^2), from normal CDFs; u >= 0."""
    c = mp.sqrt(1 - beta**2) * u
    inside = mp.ncdf(u, c, beta) - mp.ncdf(-u, c, beta)
    # Completing the square turns exp(-v^2/2) N(c, beta^2) into a multiple of another normal law.
    spread = 1 + beta**2
    mean, sd = c / spread, beta / mp.sqrt(spread)
    outside = mp.ncdf(-u, mean, sd) + mp.ncdf(-u, -mean, sd)
    return inside + mp.exp(u**2 / 2 - c**2 / (2 * spread)) / mp.sqrt(spread) * outside


def stationary_rate(beta: Real) -> Real:
    def weighted(u: Real) -> Real:
        return 2 * mp.exp(-u**2) / mp.sqrt(mp.pi) * move_probability(u, beta)

    return mp.quad(weighted, [0, beta, 2, 5, 12], method="gauss-legendre")


def tables() -> list[Table]:
    return [Table(
        name="pcn_acceptance",
        formula="a(u) = E min(1, exp((u^2 - v^2)/2)) for v ~ N(sqrt(1 - beta^2) u, beta^2); "
                "rate_from_zero = a(0); stationary_rate = E a(u) for u ~ N(0, 1/2), by quadrature",
        tolerances={"stationary_rate": relative(1e-15), "rate_from_zero": relative(1e-11)},
        accuracy="a closed form has a few roundings, and the library's quadrature aims at 1e-11",
        rows=[{"beta": beta,
               "stationary_rate": stationary_rate(mpf(beta)),
               "rate_from_zero": move_probability(mpf(0), mpf(beta))}
              for beta in (0.1, 0.25, 0.5, 0.75, 1)],
    )]
