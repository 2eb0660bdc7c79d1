"""pCN, mostly on the prior N(0, 1) with the potential u^2/2, and the random walk."""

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


def acceptance() -> Table:
    return Table(
        name="pcn_acceptance",
        formula="a(u) = E min(1, exp((u^2 - v^2)/2)) for v ~ N(sqrt(1 - beta^2) u, beta^2); "
                "rate_from_zero = a(0); stationary_rate = E a(u) for u ~ N(0, 1/2), by quadrature",
        tolerances={"stationary_rate": relative(1e-15), "rate_from_zero": relative(1e-11)},
        accuracy="a closed form has a few roundings, and the library's quadrature aims at 1e-11",
        rows=[{"beta": beta,
               "stationary_rate": stationary_rate(mpf(beta)),
               "rate_from_zero": move_probability(mpf(0), mpf(beta))}
              for beta in (0.1, 0.25, 0.5, 0.75, 1)],
    )


def growth(v: Real, beta: Real, shift: Real, bowl: int, mean: Real) -> Real:
    """The density at v after one step from N(mean, 1/2), over its density before.

    The proposal is N(sqrt(1 - beta^2) u + shift, beta^2), and the potential is bowl u^2/2.
    """
    def flow(a: Real, b: Real) -> Real:
        proposal = mp.npdf(b, mp.sqrt(1 - beta**2) * a + shift, beta)
        return mp.exp(-(a - mean) ** 2) * proposal * min(1, mp.exp(bowl * (a**2 - b**2) / 2))

    net = mp.quad(lambda u: flow(u, v) - flow(v, u), [-12, -4, -v, v, 4, 12])
    return 1 + net * mp.exp((v - mean) ** 2)


def faulty_kernel(name: str, fault: str, shift: float, bowl: int, mean: float) -> Table:
    return Table(
        name=name, formula=f"the density at v after one step from N({mean}, 1/2), over its density "
        f"before, {fault}", parameters={"beta": 0.6}, tolerances={"growth": relative(1e-10)},
        accuracy="the library's quadrature aims at 1e-11",
        rows=[{"v": v, "growth": growth(mpf(v), mpf(0.6), mpf(shift), bowl, mpf(mean))}
              for v in (0.25, 2)])


def random_walk() -> list[Table]:
    def flow(beta: Real) -> dict[str, Real]:
        root = mp.sqrt(beta**4 + 4 * beta**2)
        return {"upper_weight": (beta**2 + root) / 2, "lower_weight": (beta**2 - root) / 2,
                "term_second_moment": 4 * beta**2 + 3 * beta**4}

    return [
        Table(name="random_walk_flow",
              formula="weights (beta^2 +- sqrt(beta^4 + 4 beta^2))/2; 4 beta^2 + 3 beta^4",
              tolerances={key: relative(1e-14) for key in flow(mpf(1))}, accuracy="a few roundings",
              rows=[{"beta": beta} | flow(mpf(beta)) for beta in (0.25, 0.5, 1)]),
        Table(name="random_walk_acceptance",
              formula="P(|T_n| > beta sqrt(n)/2) = I_x(n/2, 1/2), x = 1/(1 + beta^2/4)",
              parameters={"beta": 0.5}, tolerances={"rate": relative(1e-12)},
              accuracy="the library's quadrature aims at 1e-13",
              rows=[{"modes": n, "rate": mp.betainc(n / 2, 0.5, 0, mpf(16) / 17, regularized=True)}
                    for n in (1, 3, 10, 30, 100)]),
    ]


def tables() -> list[Table]:
    return [*random_walk(), acceptance(),
            faulty_kernel("pcn_prior_twice", "for pCN with the potential u^2", 0, 2, 0),
            faulty_kernel("pcn_uncentred", "for the proposal sqrt(1 - beta^2) u + beta N(1, 1)",
                          0.6, 1, 0.5)]
