#pragma once

// ess sup Φ − ess inf Φ under a prior: the M of the Lipschitz bound. Only the support counts.

#include <bayescheck/measure/discrete.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// Over the atoms with a weight. Both throw if Φ is NaN or −∞.
double oscillation(const DiscreteMeasure& prior, const Potential& potential);

/// From a grid that resolves the prior and the posterior, refined around every peak and trough. It
/// can miss a spike that neither shows. It is infinite if Φ still grows far out in a tail.
double oscillation(const LineMeasure& prior, const Potential& potential);

}  // namespace bayescheck
