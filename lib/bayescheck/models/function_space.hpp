#pragma once

// A Gaussian prior on sequences, and the statistic that tells a proposal's flow from its reverse.

#include <bayescheck/mcmc/metropolis.hpp>
#include <bayescheck/measure/density.hpp>

namespace bayescheck {

/// The first modes of N(0, C) with the eigenvalues λⱼ = 2⁻ʲ. Throws unless 1 ≤ modes ≤ 1074.
Gaussian halving_spectrum(Index modes);

/// fₙ(u, v) = (1/n)·Σ (vⱼ² − uⱼ²)/λⱼ.
double flow_statistic(const Gaussian& prior, const Vector& u, const Vector& v);

/// λ₊ and λ₋ in the law n·fₙ = λ₊·χ²ₙ + λ₋·χ'²ₙ, for u from the prior and v proposed from u. They
/// are read from the kernel for one mode with the prior N(0, 1).
Vector flow_weights(const Metropolis& one_mode);

/// The law of χ²ₙ/n. Throws unless n > 0.
Density mean_square_law(double degrees);

}  // namespace bayescheck
