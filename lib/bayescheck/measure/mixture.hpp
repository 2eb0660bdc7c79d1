#pragma once

#include <bayescheck/measure/density.hpp>

#include <string>

namespace bayescheck {

/// Σ wᵢ·N(mᵢ, sᵢ²) on ℝ.
struct Mixture {
  Vector weights;  ///< they need not sum to 1
  Vector means;
  Vector sds;

  /// Conditioned on an interval, if one is given, which saves the work for the tails. Throws unless
  /// the sizes agree, the numbers are finite, each sd is above 0, and no weight below.
  [[nodiscard]] Density density(double lower = -infinity, double upper = infinity) const;
};

/// Its three vectors, with all their digits.
std::string to_text(const Mixture& mixture);

}  // namespace bayescheck
