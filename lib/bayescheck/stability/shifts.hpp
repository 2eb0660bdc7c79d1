#pragma once

// How far the posterior mean and sd of a quantity move, with standard errors that hold in any
// dimension. With normalised weights wᵢ, the influence of a draw is wᵢ(qᵢ − m) on the mean and
// wᵢ((qᵢ − m)² − s²)/2s on the sd. The errors allow for autocorrelation, so the draws may be a
// chain.

#include <bayescheck/core/types.hpp>

#include <array>

namespace bayescheck {

struct Shift {
  std::array<double, 2> values;                ///< under the first posterior, and under the second
  double error;                                ///< the standard error of their difference
  double degrees;                              ///< of freedom in that error, for Student's law
  std::array<double, 2> autocorrelation_time;  ///< in each sample; about 1 for independent draws

  [[nodiscard]] double difference() const { return values[1] - values[0]; }  ///< second less first
};

struct QuantityShift {
  Shift mean;
  Shift sd;
};

/// From a quantity's value at each draw, and weights that sum to 1. `paired` says that draw i of
/// both samples comes from the same latent draw. Throws unless the sizes agree.
QuantityShift quantity_shift(const Vector& values_a, const Vector& weights_a,
                             const Vector& values_b, const Vector& weights_b, bool paired);

}  // namespace bayescheck
