#pragma once

// Poincaré constants C in the form ‖f − Ef‖_r ≤ C·‖∇f‖_r. The paper quotes C².

#include <bayescheck/measure/gaussian.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// The least C for r = 2, which is 1/√(spectral gap). It is infinite if the support has a gap, or
/// if a tail is heavier than exponential.
double poincare_constant(const LineMeasure& measure);

/// The least C for r = 2: the largest standard deviation in any direction.
double poincare_constant(const Gaussian& measure);

/// A C for every r, for a uniform law on an interval: half its width. Throws unless width > 0.
double uniform_poincare_bound(double width);

}  // namespace bayescheck
