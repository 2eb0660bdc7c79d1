#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// A number that is measured again and again: F = H = 1 and m₀ = 0.
struct ScalarState {
  double prior_variance = 1;     ///< P₀
  double process_noise = 0;      ///< Q
  double observation_noise = 1;  ///< R
};

/// What the filter holds after each step; entry t − 1 belongs to step t.
struct ScalarHistory {
  Vector gain;
  Vector mean;
  Vector variance;
};

/// Runs the general Kalman filter on the data y₁, y₂, …. Throws on a negative variance.
ScalarHistory filter_scalar_state(const ScalarState& model, const Vector& data);

/// The first gains K₁, K₂, …, which do not depend on the data. Throws likewise.
Vector scalar_gains(const ScalarState& model, Index steps);

}  // namespace bayescheck
