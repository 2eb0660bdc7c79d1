#pragma once

#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// W_p = (∫₀¹ ‖a(F⁻¹(u)) − b(G⁻¹(u))‖ᵖ du)^(1/p) by adaptive quadrature, with its estimated error.
/// F and G are the latent laws. Throws as `wasserstein` does.
Estimate quantile_distance(const LineMeasure& a, const LineMeasure& b, double p);

}  // namespace bayescheck
