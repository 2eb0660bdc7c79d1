#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/moments.hpp>

#include <cmath>

namespace bayescheck {

Moments moments(const LineMeasure& measure, const ScalarField& quantity) {
  const Density& latent = measure.latent();
  const double mean = latent.expectation([&](double z) { return quantity(measure.point(z)); });
  // Each deviation carries the rounding of the quantity, which the quadrature must not chase.
  const auto deviation = [&](double z) { return quantity(measure.point(z)) - mean; };
  const double rounding = 8 * epsilon * std::abs(mean);
  const double spread = latent.expectation([&](double z) { return std::abs(deviation(z)); },
                                           {.absolute_tolerance = rounding});
  const double variance =
      latent.expectation([&](double z) { return square(deviation(z)); },
                         {.absolute_tolerance = rounding * (rounding + spread)});
  return {.mean = mean, .sd = std::sqrt(variance)};
}

Moments moments(const DiscreteMeasure& measure, const ScalarField& quantity) {
  Vector values = Vector::Zero(measure.size());
  for (const Index i : measure.support()) values[i] = quantity(measure.points().col(i));
  Require("moments").finite("the quantity at atom", values);
  return moments(values, measure.weights());
}

Moments moments(const Vector& values, const Vector& weights) {
  Require("moments").size("the number of weights", weights.size(), values.size());
  const double mean = weights.dot(values);
  return {mean, (weights.array().sqrt() * (values.array() - mean)).matrix().stableNorm()};
}

double tail_moment(const DiscreteMeasure& measure, double p, double radius) {
  const Require require("tail_moment");
  require.positive("p", p);
  require.at_least("radius", radius, 0);
  double sum = 0;
  for (const Index i : measure.support()) {
    const double length = measure.points().col(i).hypotNorm();
    if (length > radius) sum += measure.weights()[i] * std::pow(length, p);
  }
  return sum;
}

}  // namespace bayescheck
