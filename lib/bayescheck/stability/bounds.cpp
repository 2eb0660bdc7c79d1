#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/stability/bounds.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

// A long double holds the p-th powers at any scale.
long double power(long double x, double exponent) {
  return std::pow(x, exponent);
}

double root(long double x, double p) {
  return static_cast<double>(std::pow(x, 1.0L / p));
}

void check_common(const Require& require, double peak, double evidence, double prior_distance) {
  require.positive("peak", peak);
  require.positive("the evidence", evidence);
  require.at_least("prior_distance", prior_distance, 0);
}

void check_exponents(const Require& require, double p, double q, double beta) {
  require.at_least("p", p, 1);
  require.above("q", q, p);
  require.that(beta > 0 && beta <= 1, "beta", beta, "in (0, 1]");
}

}  // namespace

double bounded_metric_bound(const BoundedMetric& given, double prior_distance) {
  const Require require("bounded_metric_bound");
  check_common(require, given.peak, given.larger_evidence, prior_distance);
  require.at_least("lipschitz", given.lipschitz, 0);
  require.at_least("diameter", given.diameter, 0);
  return (given.peak + given.diameter * given.lipschitz) * prior_distance / given.larger_evidence;
}

double mixed_metric_bound(const MixedMetrics& given, double prior_distance) {
  const auto& [b, zeta, h, m] = given;
  const Require require("mixed_metric_bound");
  check_common(require, b, zeta, prior_distance);
  require.at_least("lipschitz", h, 0);
  require.at_least("moment", m, 0);
  return (b + std::numbers::sqrt2 * m * h * (1 + b / zeta)) / zeta * prior_distance;
}

double uniform_bound(const UniformModulus& given, double prior_distance) {
  const auto& [p, b, zeta, radius, delta, omega, tau] = given;
  const Require require("uniform_bound");
  check_common(require, b, zeta, prior_distance);
  require.at_least("p", p, 1);
  require.positive("radius", radius);
  require.positive("step", delta);
  require.at_least("modulus", omega, 0);
  require.at_least("tail", tau, 0);
  const long double crossing = power(radius, p) * (omega + b * power(prior_distance / delta, p));
  return root((b * power(prior_distance, p) + power(2, p) * (crossing + 3 * b * tau)) / zeta, p);
}

double holder_bound(const HolderModulus& given, double prior_distance) {
  const auto& [p, b, zeta, holder, beta, q, moment] = given;
  const Require require("holder_bound");
  check_common(require, b, zeta, prior_distance);
  check_exponents(require, p, q, beta);
  require.at_least("holder", holder, 0);
  require.at_least("moment", moment, 0);
  const double theta = std::min(1.0, p * (1 - p / q) / beta);
  const long double change = holder * power(prior_distance, beta);
  const long double crossing = power(b, 1 - theta) * power(change, theta) + b * change / zeta;
  return root((b * power(prior_distance, p) + power(2 * moment, p) * crossing) / zeta, p);
}

double holder_exponent(double p, double q, double beta) {
  check_exponents(Require("holder_exponent"), p, q, beta);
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

double log_tilt_speed(const PotentialBounds& potential, double poincare, double p) {
  const Require require("the Lipschitz bound");
  require.at_least("lipschitz", potential.lipschitz, 0);
  require.at_least("oscillation", potential.oscillation, 0);
  require.at_least("poincare", poincare, 0);
  require.above("p", p, 1);
  return std::log(centering_constant(p) * potential.lipschitz * poincare) + potential.oscillation;
}

double log_stability_constant(const PotentialBounds& potential, double poincare, double p) {
  const double tilt = log_tilt_speed(potential, poincare, p);
  return log_sum(potential.oscillation / p, tilt);
}

}  // namespace bayescheck
