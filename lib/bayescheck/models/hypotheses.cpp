#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/mixture.hpp>
#include <bayescheck/models/hypotheses.hpp>
#include <bayescheck/models/sharpness.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

double tent(double distance) {
  return std::max(1 - std::abs(distance), 0.0);
}

}  // namespace

Perturbation<DiscreteMeasure> narrowing_dips(Index n, bool restored) {
  Require("narrowing_dips").at_least("n", static_cast<double>(n), 4);
  const auto prior = [n](double length) {
    Matrix points = Matrix::Zero(n, 2);
    points(n - 1, 1) = length;
    return DiscreteMeasure(points);
  };
  // A dip on an axis beyond the n-th is over 1/2 away from any point of ℝⁿ, and has no effect.
  const Potential dips = [](const Vector& x) {
    double depth = 0;
    for (Index axis = 4; axis <= x.size(); ++axis) {
      const auto k = static_cast<double>(axis);
      depth += tent(k * (x - (0.5 + 1 / k) * Vector::Unit(x.size(), axis - 1)).norm());
    }
    return -std::log1p(-depth / 2);
  };
  const Potential cone = [](const Vector& x) { return -std::log1p(-std::min(x.norm(), 1.0) / 2); };
  return {prior(0.5), prior(0.5 + 1 / static_cast<double>(n)), restored ? cone : dips};
}

Perturbation<DiscreteMeasure> growing_likelihood(double n, double p, bool restored) {
  const double cap = restored ? 2 : infinity;
  return {light_atom(0, n), light_atom(std::pow(n, -p - 1), n),
          potential_of([=](double x) { return std::min(1 + std::abs(x), cap); })};
}

Perturbation<DiscreteMeasure> escaping_moment(double n, double p, bool restored) {
  auto family = tail_family(n, restored ? p + 1 : p);
  family.potential =
      potential_of([](double x) { return (3 - std::cos(std::numbers::pi * x)) / 4; });
  return family;
}

Perturbation<DiscreteMeasure> vanishing_evidence(double n, bool restored) {
  return {light_atom(1 / n, 0.5), light_atom(1 / n, 1),
          potential_of([=](double x) { return restored ? (1 + x) / 2 : x; })};
}

Perturbation<DiscreteMeasure> steepening_dips(double n, double q, bool restored) {
  // Beyond that, a double cannot hold n + 2⁻ⁿ.
  Require("steepening_dips")
      .that(n >= 2 && n <= 44 && n == std::round(n), "n", n, "one of 2, …, 44");
  const auto likelihood = [=](double x) {
    const double k = std::floor(x);
    if (restored) return 1 - std::abs(x - std::round(x)) / 2;
    return k < 2 ? 1 : 1 - tent((x - k) * std::exp2(k) - 1) / 2;
  };
  const double mass = std::pow(n, -q);
  return {light_atom(mass, n), light_atom(mass, n + std::exp2(-n)), potential_of(likelihood)};
}

Perturbation<DiscreteMeasure> jumping_likelihood(double h, bool restored) {
  auto family = regularity_family(h, 1);
  if (!restored) family.potential = potential_of([](double x) { return x > 0 ? 1 : 0.5; });
  return family;
}

Perturbation<LineMeasure> mass_across_a_jump(double width, bool restored) {
  Require("mass_across_a_jump").that(width > 0 && width < 1, "width", width, "in (0, 1)");
  const auto log_density = [=](double x) {
    return std::abs(x) > width ? 0 : -std::log(x < width / 2 ? 1.5 : 0.5);
  };
  const auto phi = [=](const Vector& x) {
    return std::numbers::ln2 * (restored ? x[0] / 2 : x[0] > 0 ? 1 : 0);
  };
  return {Density([](double /*x*/) { return 0.0; }, {-1, 0, 1}),
          Density(log_density, {-1, -width, 0, width / 2, width, 1}), phi};
}

Perturbation<LineMeasure> distant_exponentials(double n, double h, bool restored) {
  const Require require("distant_exponentials");
  require.above("n", n, 1);
  require.positive("h", h);
  const auto prior = [=](double rate) {
    return Density([=](double x) { return -rate * (x + n); }, {-n, -1, 0, 1, infinity});
  };
  const double cap = restored ? 1 : infinity;
  return {prior(1), prior(1 + h), [=](const Vector& x) { return std::min(std::abs(x[0]), cap); }};
}

Density two_bumps(double sd) {
  Require("two_bumps").positive("sd", sd);
  return Mixture{Vector::Ones(2), Vector{{-1, 1}}, Vector::Constant(2, sd)}.density();
}

}  // namespace bayescheck
