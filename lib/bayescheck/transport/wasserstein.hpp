#pragma once

// W_p(a, b) = (min over couplings of E‖X − Y‖ᵖ)^(1/p), for any real p ≥ 1.

#include <bayescheck/measure/discrete.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// Between discrete measures on ℝ, by the monotone coupling.
double wasserstein(const DiscreteMeasure& a, const DiscreteMeasure& b, double p);

/// Between densities on lines, by the monotone coupling of their latent numbers. That is optimal at
/// any p if the lines are parallel, and at p = 2 if they are not; any other case is an error.
double wasserstein(const LineMeasure& a, const LineMeasure& b, double p);

}  // namespace bayescheck
