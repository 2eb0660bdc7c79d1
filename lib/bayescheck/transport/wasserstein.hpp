#pragma once

// W_p(a, b) = (min over couplings of E‖X − Y‖ᵖ)^(1/p), for any real p ≥ 1. Each function throws
// on a smaller p, unequal dimensions, an infinite p-th moment, or a case that it does not name.

#include <bayescheck/measure/discrete.hpp>
#include <bayescheck/measure/gaussian.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// Between discrete measures: by the monotone coupling on ℝ, and by `optimal_transport` in ℝᵈ.
double wasserstein(const DiscreteMeasure& a, const DiscreteMeasure& b, double p);

/// Between densities on lines, by the monotone coupling of their latent numbers. That is optimal at
/// any p if the lines are parallel, and at p = 2 if they are not; any other case is an error.
double wasserstein(const LineMeasure& a, const LineMeasure& b, double p);

/// Between atoms and a density, both on ℝ.
double wasserstein(const DiscreteMeasure& a, const Density& b, double p);

/// Between a density on a line and one on a curve that never turns back along that line. The
/// monotone coupling is then optimal at p = 2, and at any p on ℝ.
double wasserstein(const LineMeasure& a, const CurveMeasure& b, double p);

/// Between Gaussians, which may be singular. W₂² = ‖m − m'‖² + ‖A − A'U‖², where C = AAᵀ,
/// C' = A'A'ᵀ and U is the polar factor of A'ᵀA; unlike the trace formula, that does not cancel.
/// Another p needs equal covariances, or laws on parallel lines, as any on ℝ are.
double wasserstein(const Gaussian& a, const Gaussian& b, double p);

}  // namespace bayescheck
