#pragma once

#include <bayescheck/core/quadrature.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// W_p = (∫₀¹ ‖a(F⁻¹(u)) − b(G⁻¹(u))‖ᵖ du)^(1/p) by adaptive quadrature, with its estimated error.
/// F and G are the latent laws. An infinite p-th moment is an error.
Estimate quantile_distance(const LineMeasure& a, const LineMeasure& b, double p);

/// Two latent laws, and the distance between the points that they stand for.
struct LatentPair {
  const Density& a;
  const Density& b;
  bool opposed;  ///< the low end of one is coupled to the high end of the other
  std::function<double(double, double)> gap;
  /// A gap carries the rounding of offset + speed_a·|z| + speed_b·|w|.
  double speed_a, speed_b, offset;
};
Estimate quantile_distance(const LatentPair& pair, double p);

}  // namespace bayescheck
