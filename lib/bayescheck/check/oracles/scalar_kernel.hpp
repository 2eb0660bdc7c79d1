#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// A Metropolis kernel on ℝ, for checks by quadrature.
struct ScalarKernel {
  /// q(u, v)·a(u, v), the density of an accepted move from u to v.
  std::function<double(double, double)> move_density;
  /// The furthest that a move from u, or to u, can matter.
  RealFunction reach;
};

/// ∫q(u, v)·a(u, v) dv, the probability of leaving u. Both throw as `integrate` does.
double move_probability(const ScalarKernel& kernel, double u);

/// The density at v after one step from π: ∫π(u)·q(u, v)·a(u, v) du for the moves that arrive, plus
/// π(v) times the probability of a rejection.
double density_after_step(const ScalarKernel& kernel, const RealFunction& density, double v);

}  // namespace bayescheck
