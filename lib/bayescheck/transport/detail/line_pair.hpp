#pragma once

#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// The geometry of two measures on lines, for which an ordered coupling is optimal.
class LinePair {
 public:
  /// Fails `require` unless p = 2 or the lines are parallel.
  LinePair(const LineMeasure& a, const LineMeasure& b, double p, const Require& require);

  /// Whether the lines point apart, so that the low end of one is coupled to the high end of the
  /// other.
  [[nodiscard]] bool opposed() const { return opposed_; }

  /// ‖a(z) − b(w)‖.
  [[nodiscard]] double gap(double z, double w) const {
    return (offset_ + z * direction_a_ - w * direction_b_).hypotNorm();
  }

 private:
  Vector offset_;
  Vector direction_a_;
  Vector direction_b_;
  bool opposed_;
};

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
