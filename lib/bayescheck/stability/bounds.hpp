#pragma once

// Bounds on the posterior distance W' in terms of the prior distance W. The hypotheses and
// exponents are those of L. Cao, arXiv:2609.07197; the constants are this project's own.

namespace bayescheck {

/// α = min(β/p, 1 − p/q) in W' ≲ W^α (§4), for a β-Hölder likelihood and priors with bounded
/// moments of order q > p.
double holder_exponent(double p, double q, double beta);

/// γ_p = 2^|1 − 2/p|, for which ‖f − Ef‖_p ≤ γ_p‖f‖_p (Appendix B).
double centering_constant(double p);

struct PotentialBounds {
  double lipschitz;    ///< K ≥ Lip Φ
  double oscillation;  ///< M ≥ ess sup Φ − ess inf Φ, under each prior
};

/// For Φ = ‖Γ^(−1/2)(y − G)‖²/2: M = R²/2 and K = R·Lip(Γ^(−1/2)G), with R = sup‖Γ^(−1/2)(y − G)‖.
PotentialBounds gaussian_noise_bounds(double largest_residual, double whitened_lipschitz);

/// log C_stab, where C_stab = e^(M/p) + γ_p·K·C·e^M and W' ≤ C_stab·W for p > 1 (§5.3). C is the
/// priors' Poincaré constant in ‖f − Ef‖_r ≤ C‖∇f‖_r, r = p/(p − 1). C_stab itself soon overflows.
double log_stability_constant(const PotentialBounds& potential, double poincare, double p);

}  // namespace bayescheck
