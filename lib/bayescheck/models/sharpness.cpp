#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/models/sharpness.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace bayescheck {

Potential potential_of(RealFunction likelihood) {
  return [likelihood = std::move(likelihood)](const Vector& x) {
    Require("potential_of").size("the size of x", x.size(), 1);
    return -std::log(likelihood(x[0]));
  };
}

DiscreteMeasure light_atom(double mass, double x) {
  Require("light_atom").between("mass", mass, 0, 1);
  return DiscreteMeasure::on_line(Vector{{0, x}}, Vector{{1 - mass, mass}});
}

Perturbation<DiscreteMeasure> tail_family(double n, double q) {
  const Require require("tail_family");
  require.that(n >= 2 && std::fmod(n, 2) == 0, "n", n, "even and positive");
  require.positive("q", q);
  const double mass = std::pow(n, -q);
  require.that(std::isnormal(mass), "the mass n^(-q)", mass, "above underflow");
  return {
      .mu = light_atom(mass, n),
      .nu = light_atom(mass, n + 1),
      .potential = potential_of([](double x) { return (3 + std::cos(std::numbers::pi * x)) / 4; })};
}

Potential cusp_potential(double beta) {
  Require("cusp_potential").that(beta > 0 && beta <= 1, "beta", beta, "in (0, 1]");
  return potential_of(
      [=](double x) { return (1 + std::pow(std::min(std::abs(x), 1.0), beta)) / 2; });
}

Perturbation<DiscreteMeasure> regularity_family(double h, double beta) {
  Require("regularity_family").between("h", h, 0, 1);
  return {.mu = DiscreteMeasure::on_line(Vector{{0, 1}}, Vector::Ones(2)),
          .nu = DiscreteMeasure::on_line(Vector{{h, 1}}, Vector::Ones(2)),
          .potential = cusp_potential(beta)};
}

Perturbation<LineMeasure> shifted_uniform_family(double h) {
  return {.mu = Density::uniform(0, 1),
          .nu = Density::uniform(h, 1 + h),
          .potential = cusp_potential(1)};
}

}  // namespace bayescheck
