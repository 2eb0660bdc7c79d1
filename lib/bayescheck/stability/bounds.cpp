#include <bayescheck/core/require.hpp>
#include <bayescheck/stability/bounds.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

// log(eᵃ + eᵇ)
double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

}  // namespace

double holder_exponent(double p, double q, double beta) {
  const Require require("holder_exponent");
  require.at_least("p", p, 1);
  require.above("q", q, p);
  require.that(beta > 0 && beta <= 1, "beta", beta, "in (0, 1]");
  return std::min(beta / p, 1 - p / q);
}

double centering_constant(double p) {
  Require("centering_constant").at_least("p", p, 1);
  return std::exp2(std::abs(1 - 2 / p));
}

PotentialBounds gaussian_noise_bounds(double largest_residual, double whitened_lipschitz) {
  const Require require("gaussian_noise_bounds");
  require.at_least("largest_residual", largest_residual, 0);
  require.at_least("whitened_lipschitz", whitened_lipschitz, 0);
  return {.lipschitz = largest_residual * whitened_lipschitz,
          .oscillation = square(largest_residual) / 2};
}

double log_stability_constant(const PotentialBounds& potential, double poincare, double p) {
  const Require require("log_stability_constant");
  require.at_least("lipschitz", potential.lipschitz, 0);
  require.at_least("oscillation", potential.oscillation, 0);
  require.at_least("poincare", poincare, 0);
  require.above("p", p, 1);
  const double m = potential.oscillation;
  return log_sum(m / p, std::log(centering_constant(p) * potential.lipschitz * poincare) + m);
}

}  // namespace bayescheck
