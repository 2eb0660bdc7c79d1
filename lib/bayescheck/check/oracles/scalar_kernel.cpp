#include <bayescheck/check/oracles/scalar_kernel.hpp>
#include <bayescheck/core/quadrature.hpp>

#include <cmath>

namespace bayescheck {
namespace {

// Acceptance has a kink wherever the target is as high as at x: at x itself, and at −x for an even
// target. The quadrature finds any other kink by bisection.
double integrate_around(const RealFunction& f, double x, double reach) {
  std::vector<double> knots{x - reach, x, x + reach};
  if (2 * std::abs(x) < reach) knots.push_back(-x);
  return integrate(f, knots, {.relative_tolerance = 1e-11}).value;
}

}  // namespace

double move_probability(const ScalarKernel& kernel, double u) {
  return integrate_around([&](double v) { return kernel.move_density(u, v); }, u, kernel.reach(u));
}

double density_after_step(const ScalarKernel& kernel, const RealFunction& density, double v) {
  const double arriving = integrate_around(
      [&](double u) { return density(u) * kernel.move_density(u, v); }, v, kernel.reach(v));
  return arriving + density(v) * (1 - move_probability(kernel, v));
}

}  // namespace bayescheck
