// The Lipschitz bound W' ≤ C_stab·W, and the steps of its proof.

#include "properties/stability/lipschitz.hpp"
#include <bayescheck/stability/oscillation.hpp>

#include <numbers>

namespace bayescheck {
namespace {

using std::numbers::pi;

PROPERTY(Stability, PoincareConstants,
         .statement =
             "The Poincaré constant in L² is s for N(m, s²), and D/π for a uniform law of "
             "width D, wherever it lies. In every Lʳ, that of the uniform law is at most D/2.",
         .source = "Cao, arXiv:2609.07197, §5.1") {
  for_all(20, [] {
    const double s = draw("s or D", gen::log_uniform(1e-12, 1e12));
    const double m = s * draw("m/s", gen::real(-100, 100));
    expect_close("Gaussian", poincare_constant(Density::normal(m, s)), s, relative(1e-10));
    expect_close("uniform", poincare_constant(Density::uniform(m, m + s)), s / pi, relative(1e-10));
  });
  for_all(50, [] {
    const Matrix c = draw("C", gen::covariance(2));
    const double largest = c.trace() / 2 + std::hypot((c(0, 0) - c(1, 1)) / 2, c(0, 1));
    expect_close("Gaussian in the plane", poincare_constant(Gaussian(Vector::Zero(2), c)),
                 std::sqrt(largest), relative(1e-13));
  });

  // ‖f − Ef‖_r/‖f'‖_r on [0, D], for a step f = tanh(k·(x/D − c)).
  const auto ratio = [](double width, double r, double k, double c) {
    const Density law = Density::uniform(0, width);
    const auto mean_of = [&](const RealFunction& g) {
      return law.expectation([&](double x) { return g(std::tanh(k * (x / width - c))); },
                             {.relative_tolerance = 1e-9}, {c * width});
    };
    const double mean = mean_of([](double f) { return f; });
    return std::pow(mean_of([&](double f) { return std::pow(std::abs(f - mean), r); }) /
                        mean_of([&](double f) { return std::pow(k / width * (1 - f * f), r); }),
                    1 / r);
  };
  for_all(50, [&] {
    const double width = draw("D", gen::log_uniform(0.01, 100));
    const double r = draw("r", gen::real(1, 8));
    const double k = draw("k", gen::log_uniform(0.1, 100));
    expect_at_most("‖f − Ef‖_r/‖f'‖_r", ratio(width, r, k, draw("c", gen::real(0.01, 0.99))),
                   uniform_poincare_bound(width));
  });
  expect_close("approached at r = 1 by a steep step", ratio(3, 1, 1000, 0.5),
               uniform_poincare_bound(3), relative(2e-3));
}

PROPERTY(Stability, DualCriterion,
         .statement = "If the mean of every function f changes along a curve of laws ρ_t at a rate "
                      "of at most Λ·‖f'‖, in Lʳ(ρ_t) with r = p/(p − 1), then W_p(ρ_s, ρ_t) ≤ "
                      "Λ·|t − s|.",
         .source = "Cao, arXiv:2609.07197, Lemma B.2") {
  // ρ_t = 1 + t·(a₁·cos πx + a₂·cos 2πx) on [0, 1].
  const auto law = [](const Vector& a, double t) {
    const auto log_density = [=](double x) {
      return std::log1p(t * (a[0] * std::cos(pi * x) + a[1] * std::cos(2 * pi * x)));
    };
    return Density(log_density, {0, 1});
  };
  const auto norm = [](const Density& rho, const RealFunction& f, double p) {
    const auto power = [&](double x) { return std::pow(std::abs(f(x)), p); };
    return std::pow(rho.expectation(power, {.relative_tolerance = 1e-11}), 1 / p);
  };
  // By Hölder's inequality Λ may be the norm of the velocity (∂F/∂t)/ρ, where F is the CDF.
  const auto speed = [&](const Vector& a, const Density& rho, double p) {
    const auto velocity = [&](double x) {
      return (a[0] * std::sin(pi * x) + a[1] * std::sin(2 * pi * x) / 2) / pi / rho.pdf(x);
    };
    return norm(rho, velocity, p);
  };
  for_all(30, [&] {
    const double p = draw("p", gen::real(1.1, 4));
    const Vector a = draw("a", gen::vector(2, gen::real(-0.45, 0.45)));
    const double s = draw("s", gen::real(-1, 1));
    const double t = draw("t", gen::real(-1, 1));
    const Density first = law(a, s);
    const Density last = law(a, t);
    // Its p-th power is convex in time, so it is largest at an end.
    const double lambda = std::max(speed(a, first, p), speed(a, last, p));

    const Vector c = draw("c in f = c₁·cos πx + c₂·cos 2πx", gen::vector(2, gen::real(-1, 1)));
    const auto slope = [&](double x) {
      return pi * (c[0] * std::sin(pi * x) + 2 * c[1] * std::sin(2 * pi * x));
    };
    expect_at_most("the hypothesis: |d Ef/dt|", std::abs(a.dot(c)) / 2,
                   lambda * norm(first, slope, p / (p - 1)), quadrature_error);
    expect_at_most("W_p(ρ_s, ρ_t)", wasserstein(first, last, p), lambda * std::abs(t - s),
                   quadrature_error);
  });
  record_largest_ratio("W_p(ρ_s, ρ_t)");

  const Vector a{{0.4, -0.3}};
  expect_close("attained by a short step", wasserstein(law(a, 0.5), law(a, 0.5001), 3) / 1e-4,
               speed(a, law(a, 0.5), 3), relative(1e-4));
}

PROPERTY(Stability, TiltedCurve,
         .statement = "Reweighting an optimal plan between two priors by e^(−(1−t)Φ(x) − tΦ(y)) "
                      "moves its first marginal at a speed of at most γ_p·K·C·e^M·W. This is the "
                      "main step of the Lipschitz bound.",
         .source = "Cao, arXiv:2609.07197, Appendix B") {
  // A uniform prior on [0, 1], Φ = K·x, and the increasing map x + ε·cos(πx).
  const auto observed_and_bound = [](double p, double k, double eps, double s, double t) {
    const Density prior = Density::uniform(0, 1);
    const Path map = [=](double x) { return scalar(x + eps * std::cos(pi * x)); };
    const auto tilted = [&](double time) {
      const auto phi = [=](const Vector& x) { return k * std::lerp(x[0], map(x[0])[0], time); };
      return bayes_update(prior, phi).posterior;
    };
    const double c = p == 2 ? poincare_constant(prior) : uniform_poincare_bound(1);
    const double speed = std::exp(log_tilt_speed({.lipschitz = k, .oscillation = k}, c, p));
    return std::pair(wasserstein(tilted(s), tilted(t), p),
                     speed * wasserstein(prior, CurveMeasure{prior, map}, p) * std::abs(t - s));
  };
  for_all(50, [&] {
    const double p = draw("p", gen::real(1.1, 4));
    const double k = draw("K", gen::log_uniform(0.01, 3));
    const double eps = draw("ε", gen::log_uniform(0.01, 0.3));
    const double s = draw("s", gen::real(0, 1));
    const auto [observed, bound] = observed_and_bound(p, k, eps, s, draw("t", gen::real(0, 1)));
    expect_at_most("W_p(ρ_s, ρ_t)", observed, bound, quadrature_error);
  });
  record_largest_ratio("W_p(ρ_s, ρ_t)");

  // cos(πx) attains the Poincaré inequality, so only the factor e^M is lost.
  const auto [observed, bound] = observed_and_bound(2, 0.01, 0.01, 0, 1);
  expect_close("observed/bound at p = 2, K = ε = 0.01", observed / bound, std::exp(-0.01),
               absolute(1e-4));
  record("tight_ratio", "observed/bound at p = 2, K = ε = 0.01", observed / bound, 4);
}

PROPERTY(
    Stability, LipschitzBound,
    .statement =
        "If the potential is K-Lipschitz and varies by at most M, and the priors have the Poincaré "
        "constant C, then W' ≤ C_stab·W for p > 1, with C_stab = e^(M/p) + γ_p·K·C·e^M.",
    .source = "Cao, arXiv:2609.07197, §5.3", .golden = {"bound_lipschitz.json"}) {
  for_all({.random = 40, .search = 500}, [] {
    const Mixture mu = draw_bumps();
    const Mixture nu = draw_nearby(mu);
    const Wave phi = draw_wave();
    const Perturbation<LineMeasure> priors{cut_off(mu), cut_off(nu), phi};
    expect_lipschitz_bound("W' for two bumps", priors, phi.bounds());
    plot_worst_case([&] { return picture_of("The worst two bumps that were found", priors); });
  });

  for_all({.random = 100, .search = 400}, [] {
    const double p = draw("p", gen::real(1.1, 4));
    const Wave wave = draw_wave();
    const double kink = draw("the slope of a kink", gen::log_uniform(1e-3, 3));
    const Potential phi = [=](const Vector& x) { return wave(x) + kink * std::abs(x[0] - 0.5); };
    const double start = draw("ν's start", gen::real(-1, 1));
    const double width = draw("ν's width", gen::log_uniform(0.3, 3));
    const Density mu = Density::uniform(0, 1);
    const Density nu = Density::uniform(start, start + width);
    const PotentialBounds given{
        .lipschitz = wave.bounds().lipschitz + kink,
        .oscillation = std::max(oscillation(mu, phi), oscillation(nu, phi))};
    expect_lipschitz_bound("W' for uniform priors", distances<LineMeasure>({mu, nu, phi}, p), given,
                           uniform_poincare_bound(std::max(width, 1.0)), p);
  });

  const Wave flat{1e-3, scalar(1)};
  expect_close(
      "an almost flat likelihood attains the first term",
      distances<LineMeasure>({Density::uniform(0, 1), Density::uniform(0.1, 1.1), flat}, 3).ratio(),
      std::exp(log_stability_constant(flat.bounds(), 0.5, 3)), relative(0.01));
  for (const GoldenRow& row : golden_rows("bound_lipschitz.json")) {
    expect_golden("log_constant", row,
                  log_stability_constant({row["K"], row["M"]}, row["C"], row["p"]));
  }
}

}  // namespace
}  // namespace bayescheck
