#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// The likelihood L = 1 − depth·s(min(‖x − centre‖/radius, 1)), whose regularity is known exactly.
/// For 0 < β ≤ 1 the shape is s(t) = t^β. For β = 0 it is 2/(2 − log t), which is continuous but
/// has no Hölder exponent. Both are concave, so L changes most over a step from the centre.
struct Peak {
  Vector centre;
  double depth;   ///< in [0, 1)
  double radius;  ///< above 0
  double beta;

  [[nodiscard]] double likelihood(const Vector& x) const;
  [[nodiscard]] Potential potential() const;  ///< −log L

  /// ω(δ), the largest change of L over a step δ.
  [[nodiscard]] double modulus(double step) const;

  /// The least H in |L(x) − L(y)| ≤ H·‖x − y‖^exponent. It is infinite for an exponent above β.
  [[nodiscard]] double holder_constant(double exponent) const;
};

}  // namespace bayescheck
