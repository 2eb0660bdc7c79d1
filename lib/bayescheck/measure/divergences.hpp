#pragma once

// How much two measures differ in their masses, however near or far those lie.
//
//     TV = sup |μ(A) − ν(A)|,    H² = 1 − ∫√(dμ dν),    KL = ∫log(dμ/dν) dμ.
//
// TV and H lie in [0, 1], and KL may be infinite. All three are summed from differences, so nearby
// measures keep their digits. Each function throws on unequal dimensions.

#include <bayescheck/measure/density.hpp>
#include <bayescheck/measure/discrete.hpp>
#include <bayescheck/measure/gaussian.hpp>

namespace bayescheck {

/// Two atoms are the same only if their coordinates are equal.
double total_variation(const DiscreteMeasure& mu, const DiscreteMeasure& nu);
double hellinger(const DiscreteMeasure& mu, const DiscreteMeasure& nu);
double kl_divergence(const DiscreteMeasure& mu, const DiscreteMeasure& nu);

/// By quadrature. TV, H and √KL have the error of the densities' masses, about 1e-13. KL is
/// infinite if what a tail adds to it does not fall between the masses 1e-100 and 1e-200, and
/// throws if that falls too slowly.
double total_variation(const Density& mu, const Density& nu);
double hellinger(const Density& mu, const Density& nu);
double kl_divergence(const Density& mu, const Density& nu);

/// By closed forms, also for singular Gaussians. Supports that rounding cannot tell apart count as
/// one. TV has such a form only on a line, for equal covariances, or for unequal supports; any
/// other case is an error.
double total_variation(const Gaussian& mu, const Gaussian& nu);
double hellinger(const Gaussian& mu, const Gaussian& nu);
double kl_divergence(const Gaussian& mu, const Gaussian& nu);

}  // namespace bayescheck
