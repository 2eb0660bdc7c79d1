"""Two-layer Darcy flow.

The library integrates quantiles over mass, adaptively. This works in the latent variable z instead:
it solves for the transport map T(z) on a uniform grid, and sums by the trapezoid rule, which
converges geometrically for an analytic integrand that decays like a Gaussian.
"""

from bisect import bisect
from functools import cache
from itertools import accumulate

from mpmath import mp, mpf
from mpmath.calculus.quadrature import GaussLegendre

from stability import stability_constant
from table import Real, Table, relative

DATUM = 0.55
NOISE = 0.15
STEPS = [1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 0.25, 0.5]

SPACING = mpf(1) / 12
GRID = [k * SPACING for k in range(-156, 157)]  # the prior has the mass 1e-38 beyond it
GAUSS_RULE = GaussLegendre(mp).calc_nodes(3, mp.prec)  # 12 points


def permeability(s: Real) -> Real:
    return (3 + mp.tanh(s)) / 2


def likelihood(z: Real, h: float, noise: float) -> Real:
    """At the point z (e + h n)."""
    left = permeability(z * (mpf(h) + 1) / mp.sqrt(2))
    right = permeability(z * (mpf(h) - 1) / mp.sqrt(2))
    return mp.exp(-((DATUM - right / (left + right)) / noise) ** 2 / 2)


class Posterior:
    """The law of the latent z."""

    def __init__(self, h: float, noise: float) -> None:
        self.h, self.noise = h, noise
        self.cumulative = [mpf(0), *accumulate(map(self.mass, GRID, GRID[1:]))]
        self.weights = [self.density(z) * SPACING / self.cumulative[-1] for z in GRID]

    def density(self, z: Real) -> Real:
        return mp.exp(-z**2 / 2) * likelihood(z, self.h, self.noise)

    def mass(self, a: Real, b: Real) -> Real:
        half = (b - a) / 2
        return half * mp.fsum(w * self.density(a + half * (1 + x)) for x, w in GAUSS_RULE)

    def quantile(self, u: Real) -> Real:
        target = u * self.cumulative[-1]
        k = bisect(self.cumulative, target) - 1
        z, excess = GRID[k], self.cumulative[k] - target
        while abs(step := -excess / self.density(z)) > 1e-15:
            z, excess = z + step, excess + self.mass(z, z + step)
        return z + step  # Newton's next error is the square of this step

    def moments_of_quantity(self) -> tuple[Real, Real]:
        values = [permeability(z * (1 + mpf(self.h)) / mp.sqrt(2)) for z in GRID]
        mean = mp.fdot(self.weights, values)
        return mean, mp.sqrt(mp.fdot(self.weights, [(q - mean) ** 2 for q in values]))


posterior = cache(Posterior)


def posterior_distance(h: float, noise: float) -> Real:
    exact, perturbed = posterior(0, noise), posterior(h, noise)
    terms = []
    for z, mass, weight in zip(GRID, exact.cumulative, exact.weights):
        if abs(z) <= 11:
            moved = perturbed.quantile(mass / exact.cumulative[-1])
            terms.append(weight * ((z - moved) ** 2 + (h * moved) ** 2))
    # Halving the spacing squares the error, so the coarser sum bounds it by about 1e-20.
    assert abs(2 * mp.fsum(terms[::2]) / mp.fsum(terms) - 1) < 1e-10, (h, noise)
    return mp.sqrt(mp.fsum(terms))


def constant(noise: float) -> Real:
    residual = (DATUM - mpf(1) / 3) / noise
    return stability_constant(mpf(2), residual * mp.sqrt(2) / 8 / noise, residual**2 / 2,
                              mp.sqrt(5) / 2)


def quantity_errors(h: float) -> dict[str, Real]:
    mean, sd = posterior(0, NOISE).moments_of_quantity()
    moved_mean, moved_sd = posterior(h, NOISE).moments_of_quantity()
    return {"mean_error": abs(moved_mean - mean), "sd_error": abs(moved_sd - sd),
            "bound": constant(NOISE) * h / 2}


def two_point(p: Real, h: Real) -> dict[str, Real]:
    def first_weight(z: Real) -> Real:
        return 1 / (1 + likelihood(mpf(1), 0, NOISE) / likelihood(z, 0, NOISE))

    weight = first_weight(h)
    return {"prior_distance": h / 2 ** (1 / p),
            "posterior_distance": (weight * h**p + first_weight(mpf(0)) - weight) ** (1 / p),
            "first_weight": weight}


def published() -> Table:
    figures = [  # name, inputs, value as printed, half a unit of its last digit
        ("stability_constant", {"noise": 0.15}, 7.0867, 5e-5),
        ("distance_ratio", {"noise": 0.15, "h": 1e-4}, 0.9153, 5e-5),
        ("quantity_mean", {"noise": 0.15}, 1.4565, 5e-5),
        ("quantity_sd", {"noise": 0.15}, 0.2411, 5e-5),
        ("low_noise_stability_constant", {"noise": 0.05}, 2.05e5, 500),
        ("low_noise_distance_ratio", {"noise": 0.05, "h": 1e-4}, 0.676, 5e-4),
    ]
    return Table(
        name="darcy_published",
        formula="C_stab; W_2(rho_0, rho_h)/h; the posterior mean and sd of Q = kappa(x_1) at h = 0",
        origin="published in L. Cao, On Prior-to-Posterior Stability in the Wasserstein Metric for "
               "Bayesian Inverse Problems, arXiv:2609.07197v2, sections 6.2, C.1 and C.2",
        parameters={"datum": DATUM},
        tolerances={name: {"absolute": half_unit} for name, _, _, half_unit in figures},
        accuracy="half a unit of the last published digit",
        rows=[inputs | {name: value} for name, inputs, value, _ in figures],
    )


def tables() -> list[Table]:
    observation = {"datum": DATUM, "noise": NOISE}
    distance = relative(1e-11, 1e-14)
    return [
        published(),
        Table(
            name="darcy_gaussian",
            formula="W = h; W'^2 = E[(Z - T(Z))^2 + h^2 T(Z)^2], with Z under the posterior at "
                    "h = 0, and T the increasing map to the posterior at h",
            parameters=observation,
            tolerances={"prior_distance": distance, "posterior_distance": distance},
            accuracy="the library's quadrature aims at 1e-12, and a quantile has a few roundings",
            rows=[{"h": h, "prior_distance": mpf(h),
                   "posterior_distance": posterior_distance(h, NOISE)} for h in STEPS],
        ),
        Table(
            name="darcy_quantity",
            formula="the changes in the posterior mean and sd of Q = kappa(x_1) between 0 and h; "
                    "bound = C_stab h/2",
            parameters=observation,
            tolerances={"mean_error": {"absolute": 3e-13}, "sd_error": {"absolute": 3e-13},
                        "bound": relative(1e-14)},
            accuracy="a difference of two moments near 1.5, each from a quadrature to 1e-13",
            rows=[{"h": h} | quantity_errors(h) for h in STEPS],
        ),
        Table(
            name="darcy_two_point",
            formula="a_h = L(he)/(L(he) + L(e)); W^p = h^p/2; W'^p = a_h h^p + a_0 - a_h",
            parameters=observation,
            tolerances={"prior_distance": relative(1e-14), "posterior_distance": relative(2e-8),
                        "first_weight": relative(1e-14)},
            accuracy="a_0 - a_h is as small as 6e-8, and carries the rounding of both weights",
            rows=[{"p": p, "h": h} | two_point(mpf(p), mpf(h))
                  for p in (1, 2, 3) for h in (STEPS if p == 2 else (1e-6, 1e-3, 0.5))],
        ),
        Table(
            name="darcy_conservative",
            formula="R = (datum - 1/3)/noise; M = R^2/2; K = R sqrt(2)/(8 noise); "
                    "C_stab = exp(M/2) + K sqrt(5/4) exp(M); distance_ratio = W'/h",
            parameters={"datum": DATUM, "h": 1e-4},
            tolerances={"stability_constant": relative(1e-13), "distance_ratio": relative(2e-10)},
            accuracy="exp(M) multiplies the rounding of M by up to 10; W' is good to 1e-14",
            rows=[{"noise": noise, "stability_constant": constant(noise),
                   "distance_ratio": posterior_distance(1e-4, noise) / mpf(1e-4)}
                  for noise in (0.15, 0.1, 0.05)],
        ),
    ]
