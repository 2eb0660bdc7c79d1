// The Lipschitz bound W' ≤ C_stab·W. Its priors have densities: atoms have no Poincaré constant.

#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/stability/bounds.hpp>
#include <bayescheck/stability/distances.hpp>
#include <bayescheck/stability/oscillation.hpp>
#include <bayescheck/stability/poincare.hpp>
#include <bayescheck/suite/claim.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

using std::numbers::pi;

constexpr Tolerance quadrature = relative(1e-10) + absolute(1e-12);

// Φ = a·sin(ω·Σx/√d + 1), which has K = aω and M = 2a.
struct Wave {
  double a;
  double omega;

  double operator()(const Vector& x) const {
    return a * std::sin(omega * x.sum() / std::sqrt(static_cast<double>(x.size())) + 1);
  }
  [[nodiscard]] PotentialBounds bounds() const {
    return {.lipschitz = a * omega, .oscillation = 2 * a};
  }
};

Wave draw_wave() {
  return {draw("a", gen::log_uniform(1e-3, 1)), draw("ω", gen::log_uniform(0.1, 3))};
}

double stability_constant(const PotentialBounds& potential, double poincare, double p) {
  return std::exp(log_stability_constant(potential, poincare, p));
}

// At p = 2, with the priors' own Poincaré constants.
Distances expect_bound(const std::string& label, const LineMeasure& mu, const LineMeasure& nu,
                       const Wave& phi) {
  const Distances w = distances<LineMeasure>({mu, nu, phi}, 2);
  const double c = std::max(poincare_constant(mu), poincare_constant(nu));
  expect_at_most(label, w.posterior, stability_constant(phi.bounds(), c, 2) * w.prior, quadrature);
  return w;
}

PROPERTY(Stability, PoincareConstants,
         .statement = "The spectral gap gives C = s for N(m, s²), and C = D/π for a uniform law of "
                      "width D, wherever it lies.",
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
  expect_equal("the bound for every r, at the width 3", uniform_poincare_bound(3), 1.5);
}

PROPERTY(Stability, LaplaceOscillation,
         .statement =
             "Φ = |y − x|/b is unbounded, yet its oscillation under a uniform prior of width "
             "D is at most D/b, and the Lipschitz bound holds on every such interval.",
         .source = "Cao, arXiv:2609.07197, §5.2") {
  const auto laplace = [](double y, double b) {
    return [=](const Vector& x) { return std::abs(y - x[0]) / b; };
  };
  expect_equal("1/oscillation under a Gaussian prior",
               1 / oscillation(Density::normal(0, 1), laplace(0, 1)), 0);
  for_all(50, [&] {
    const double p = draw("p", gen::real(1.1, 4));
    const double b = draw("b", gen::log_uniform(0.5, 100));
    const double width = draw("D", gen::log_uniform(0.1, 3));
    const double start = draw("start", gen::real(-50, 50));
    const double y = start + width * draw("(y − start)/D", gen::real(-2, 3));
    const double h = draw("h", gen::log_uniform(1e-3, 10));
    const Density mu = Density::uniform(start, start + width);
    const Density nu = Density::uniform(start + h, start + h + width);
    const double exact =
        std::min(width, std::max(std::abs(y - start), std::abs(y - start - width))) / b;
    expect_close("oscillation", oscillation(mu, laplace(y, b)), exact, absolute(1e-12 / b));

    const Distances w = distances<LineMeasure>({mu, nu, laplace(y, b)}, p);
    const double constant =
        stability_constant({1 / b, width / b}, uniform_poincare_bound(width), p);
    expect_at_most("W'", w.posterior, constant * w.prior, quadrature);
  });
  record_largest_ratio("W'");
}

PROPERTY(Stability, TiltedCurve,
         .statement =
             "Tilting the optimal coupling by e^(−(1−t)Φ(x) − tΦ(y)) moves its x-marginal at "
             "a speed of at most γ_p·K·C·e^M·W.",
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
    expect_at_most("W_p(ρ_s, ρ_t)", observed, bound, quadrature);
  });
  record_largest_ratio("W_p(ρ_s, ρ_t)");

  // cos(πx) attains the Poincaré inequality, so only the factor e^M is lost.
  const auto [observed, bound] = observed_and_bound(2, 0.01, 0.01, 0, 1);
  expect_close("observed/bound at p = 2, K = ε = 0.01", observed / bound, std::exp(-0.01),
               absolute(1e-4));
  record("tight_ratio", "observed/bound at p = 2, K = ε = 0.01", observed / bound, 4);
}

PROPERTY(Stability, LipschitzBound,
         .statement =
             "For a K-Lipschitz potential of oscillation M and any p > 1, W' ≤ C_stab·W with "
             "C_stab = e^(M/p) + γ_p·K·C·e^M.",
         .source = "Cao, arXiv:2609.07197, §5.3", .golden = {"bound_lipschitz.json"}) {
  const auto observed_and_bound = [](double p, const Wave& wave, double k, double start,
                                     double width) {
    const Potential phi = [=](const Vector& x) { return wave(x) + k * std::abs(x[0] - 0.5); };
    const Density mu = Density::uniform(0, 1);
    const Density nu = Density::uniform(start, start + width);
    const PotentialBounds given{
        .lipschitz = wave.bounds().lipschitz + k,
        .oscillation = std::max(oscillation(mu, phi), oscillation(nu, phi))};
    const Distances w = distances<LineMeasure>({mu, nu, phi}, p);
    return std::pair(
        w.posterior,
        stability_constant(given, uniform_poincare_bound(std::max(width, 1.0)), p) * w.prior);
  };
  for_all(100, [&] {
    const double p = draw("p", gen::real(1.1, 4));
    const Wave wave = draw_wave();
    const double k = draw("the slope of a kink", gen::log_uniform(1e-3, 3));
    const double start = draw("ν's start", gen::real(-1, 1));
    const auto [observed, bound] =
        observed_and_bound(p, wave, k, start, draw("ν's width", gen::log_uniform(0.3, 3)));
    expect_at_most("W'", observed, bound, quadrature);
  });
  record_largest_ratio("W'");

  const auto [observed, bound] = observed_and_bound(3, {1e-3, 1}, 0, 0.1, 1);
  expect_close("observed/bound under an almost flat likelihood", observed / bound, 1,
               absolute(0.01));
  for (const GoldenRow& row : golden_rows("bound_lipschitz.json")) {
    expect_golden("log_constant", row,
                  log_stability_constant({row["K"], row["M"]}, row["C"], row["p"]));
  }
}

// z ↦ shift + slope·(z + bend·sin z)
struct Generator {
  double shift, slope, bend;

  double operator()(double z) const { return shift + slope * (z + bend * std::sin(z)); }
  [[nodiscard]] double lipschitz() const { return slope * (1 + std::abs(bend)); }
  [[nodiscard]] Density law(const Density& base) const {
    return pushforward(base, *this, [*this](double z) { return slope * (1 + bend * std::cos(z)); });
  }
};

PROPERTY(
    Stability, Pushforward,
    .statement = "For μ = T#λ and ν = S#λ, C(μ) ≤ Lip(T)·C(λ), and W' ≤ C_stab·‖T − S‖ in Lᵖ(λ).",
    .source = "Cao, arXiv:2609.07197, §5.3") {
  const auto draw_map = [](const std::string& name) {
    return Generator{draw(name + ": shift", gen::real(-1, 1)),
                     draw(name + ": slope", gen::log_uniform(0.5, 2)),
                     draw(name + ": bend", gen::real(-0.5, 0.5))};
  };
  const Density uniform = Density::uniform(-2, 2);
  const Density normal = Density::normal(0, 1);
  const auto check = [&](const Density& base, double p, double poincare) {
    const Generator t = draw_map("T");
    const Generator s = draw_map("S");
    const Wave phi = draw_wave();
    const Density mu = t.law(base);
    expect_at_most("C(μ)", poincare_constant(mu), t.lipschitz() * poincare_constant(base),
                   relative(1e-9));

    const auto gap = [&](double z) { return std::pow(std::abs(t(z) - s(z)), p); };
    const double norm = std::pow(base.expectation(gap, {.relative_tolerance = 1e-11}), 1 / p);
    const Distances w = distances<LineMeasure>({mu, s.law(base), phi}, p);
    const double c = std::max(t.lipschitz(), s.lipschitz()) * poincare;
    expect_close("W against ‖T − S‖, as both maps increase", w.prior, norm, quadrature);
    expect_at_most("W'", w.posterior, stability_constant(phi.bounds(), c, p) * norm, quadrature);
  };
  for_all(30, [&] { check(uniform, draw("p", gen::real(1.1, 4)), uniform_poincare_bound(4)); });
  for_all(3, [&] { check(normal, 2, 1); });
  record_largest_ratio("W'");
}

PROPERTY(Stability, SingularGaussians,
         .statement = "The bound holds for Gaussian priors on a line that is turned or shifted "
                      "sideways, although their total variation distance stays 1.",
         .source = "Cao, arXiv:2609.07197, §5.4") {
  const Density z = Density::normal(0, 1);
  const LineMeasure axis(z, Vector::Zero(2), Vector{{1, 0}});
  for_all(8, [&] {
    const Wave phi = draw_wave();
    const double h = draw("h", gen::log_uniform(1e-4, 1));
    const LineMeasure turned(z, Vector::Zero(2), Vector{{std::cos(h), std::sin(h)}});
    const LineMeasure shifted(z, Vector{{0, h}}, axis.direction());
    expect_close("W, turned", expect_bound("W'", axis, turned, phi).prior, 2 * std::sin(h / 2),
                 quadrature);
    expect_close("W, shifted", expect_bound("W'", axis, shifted, phi).prior, h, quadrature);
    for (const LineMeasure& nu : {turned, shifted}) {
      const auto off_axis = [&](double t) { return nu.point(t)[1] == 0 ? 0.0 : 1.0; };
      expect_close("ν's mass off μ's line", z.expectation(off_axis), 1, relative(1e-12));
    }
  });
  record_largest_ratio("W'");
}

PROPERTY(Stability, ApproximatePriors,
         .statement = "The bound holds, and W' → 0 with W, for an estimated hyperparameter, a "
                      "perturbed generating map and a truncated Karhunen–Loève expansion.",
         .source = "Cao, arXiv:2609.07197, §1", .golden = {"truncated_expansion.json"}) {
  const Wave phi{.a = 0.5, .omega = 1};
  const Density normal = Density::normal(0, 1);
  const Density uniform = Density::uniform(-2, 2);
  Curve estimated;
  Curve generated;
  for (const double h : each("h", powers_of_ten(-6, -2))) {
    const Distances scale =
        expect_bound("W' for an sd that is off by h", normal, Density::normal(0, 1 + h), phi);
    const Distances map =
        expect_bound("W' for a map bent by h", uniform, Generator{0, 1, h}.law(uniform), phi);
    estimated.push_back({scale.prior, scale.posterior});
    generated.push_back({map.prior, map.posterior});
  }
  expect_slope("slope for the hyperparameter", estimated, 1);
  expect_slope("slope for the generating map", generated, 1);

  // Mode j has the variance 4⁻ʲ and Φⱼ = 2⁻ʲ·sin(xⱼ + 1), so M = 2, K² = 1/3 and C = 1/2. Prior and
  // posterior are products, so squared distances add over the modes that the cut sets to 0.
  constexpr int modes = 20;
  Vector prior_squares(modes);
  Vector posterior_squares(modes);
  for (int j = 1; j <= modes; ++j) {
    const auto mode = [&](double sd) { return LineMeasure(normal, scalar(0), scalar(sd)); };
    const Distances w =
        distances<LineMeasure>({mode(std::exp2(-j)), mode(0), Wave{std::exp2(-j), 1}}, 2);
    prior_squares[j - 1] = square(w.prior);
    posterior_squares[j - 1] = square(w.posterior);
  }
  Curve truncated;
  for (const GoldenRow& row : golden_rows("truncated_expansion.json")) {
    const auto cut = modes - static_cast<Index>(row["k"]);
    const Point w{std::sqrt(prior_squares.tail(cut).sum()),
                  std::sqrt(posterior_squares.tail(cut).sum())};
    expect_golden("prior_distance", row, w.x);
    expect_golden("posterior_distance", row, w.y);
    expect_at_most("W' for a cut at mode k", w.y,
                   stability_constant({std::sqrt(1.0 / 3), 2}, 0.5, 2) * w.x);
    truncated.push_back(w);
  }
  expect_slope("slope for the truncation", restrict_to(truncated, 0, 0.1), 1);
  record({.title = "Three ways to approximate a prior",
          .x = {"prior distance W"},
          .y = {"posterior distance W'"},
          .series = {{"hyperparameter", estimated},
                     {"generating map", generated},
                     {"truncation", truncated}}});
}

}  // namespace
}  // namespace bayescheck
