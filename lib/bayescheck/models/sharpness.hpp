#pragma once

// Families of priors that attain the two branches of the Hölder exponent min(β/p, 1 − p/q).

#include <bayescheck/stability/distances.hpp>

namespace bayescheck {

/// Φ = −log L, for a likelihood L on ℝ.
Potential potential_of(RealFunction likelihood);

/// (1 − ε)·δ₀ + ε·δ_x on ℝ. Throws unless 0 ≤ ε ≤ 1.
DiscreteMeasure light_atom(double mass, double x);

/// A light atom of mass n^(−q) moves from an even n to n + 1, where L = (3 + cos πx)/4 is half as
/// large. Moments of order q stay bounded, and W' ~ 2^(−1/p)·W^(1 − p/q). Throws on any other n, or
/// q ≤ 0.
Perturbation<DiscreteMeasure> tail_family(double n, double q);

/// −log L for L = (1 + min(|x|, 1)^β)/2, which is β-Hölder and no smoother at 0. Throws unless 0 <
/// β ≤ 1.
Potential cusp_potential(double beta);

/// ½δ₀ + ½δ₁ against ½δ_h + ½δ₁, under the cusp. A mass of order h^β must cross to 1, so W' has the
/// order W^(β/p). Throws unless 0 ≤ h ≤ 1.
Perturbation<DiscreteMeasure> regularity_family(double h, double beta);

/// The uniform laws on [0, 1] and [h, 1 + h], under the cusp with β = 1. They have a Poincaré
/// constant, so W' has the order W.
Perturbation<LineMeasure> shifted_uniform_family(double h);

}  // namespace bayescheck
