#pragma once

#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// Two latent laws, and the distance between the points that they stand for.
struct LatentPair {
  const Density& a;
  const Density& b;
  bool opposed;  ///< the low end of one is coupled to the high end of the other
  std::function<double(double, double)> gap;
  /// A gap carries the rounding of offset + speed_a·|z| + speed_b·|w|.
  double speed_a, speed_b, offset;
};

/// Two measures on lines, which must outlive the result. Fails `require` unless p = 2 or the lines
/// are parallel, since only then is an ordered coupling optimal.
LatentPair line_pair(const LineMeasure& a, const LineMeasure& b, double p, const Require& require);

Estimate quantile_distance(const LatentPair& pair, double p);

}  // namespace bayescheck
