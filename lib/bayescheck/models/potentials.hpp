#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// Φ = 0, under which the posterior is the prior.
inline double flat(const Vector& /*u*/) {
  return 0;
}

/// Φ = ‖u‖²/2, which turns the prior N(0, I) into N(0, I/2).
inline double half_square(const Vector& u) {
  return u.squaredNorm() / 2;
}

}  // namespace bayescheck
