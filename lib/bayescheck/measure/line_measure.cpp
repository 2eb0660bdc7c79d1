#include <bayescheck/core/require.hpp>
#include <bayescheck/measure/line_measure.hpp>

#include <cmath>
#include <utility>

namespace bayescheck {

LineMeasure::LineMeasure(Density latent, Vector origin, Vector direction)
    : latent_(std::move(latent)), origin_(std::move(origin)), direction_(std::move(direction)) {
  const Require require("LineMeasure");
  require.some("the size of origin", dimension());
  require.size("the size of direction", direction_.size(), dimension());
  require.finite("origin", origin_);
  require.finite("direction", direction_);
}

LineMeasure::LineMeasure(Density density) : LineMeasure(std::move(density), scalar(0), scalar(1)) {}

Moments moments(const LineMeasure& measure, const ScalarField& quantity) {
  const Density& latent = measure.latent();
  const double mean = latent.expectation([&](double z) { return quantity(measure.point(z)); });
  // Each deviation carries the rounding of the quantity, which the quadrature must not chase.
  const auto deviation = [&](double z) { return quantity(measure.point(z)) - mean; };
  const double rounding = 8 * epsilon * std::abs(mean);
  const double spread =
      latent.expectation([&](double z) { return std::abs(deviation(z)); }, rounding);
  const double variance = latent.expectation([&](double z) { return square(deviation(z)); },
                                             rounding * (rounding + spread));
  return {.mean = mean, .sd = std::sqrt(variance)};
}

}  // namespace bayescheck
