#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

struct Eigenpair {
  double value;
  Vector vector;  ///< of unit length
};

/// The largest eigenvalue of a symmetric, positive semidefinite operator, by Lanczos iteration,
/// which copes with a cluster at the top where power iteration does not. It approaches the value
/// from below, and stops at rounding or after 600 steps.
Eigenpair largest_eigenpair(const std::function<Vector(const Vector&)>& apply, const Vector& start);

}  // namespace bayescheck
