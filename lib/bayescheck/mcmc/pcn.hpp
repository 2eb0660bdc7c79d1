#pragma once

// Two kernels for the posterior e^(−Φ)·N(m, C), with ξ ~ N(0, C) and β in [0, 1].

#include <bayescheck/mcmc/metropolis.hpp>

namespace bayescheck {

/// The preconditioned Crank–Nicolson kernel (Cotter, Roberts, Stuart and White, 2013). It proposes
///
///     v = m + √(1 − β²)·(u − m) + β·ξ,
///
/// and accepts with probability min(1, e^(Φ(u) − Φ(v))).
struct Pcn : Metropolis {
  Pcn(const Gaussian& prior, Potential potential, double beta);  ///< throws unless 0 ≤ β ≤ 1
};

/// It proposes v = u + β·ξ, and accepts by the ratio of posterior densities.
struct RandomWalk : Metropolis {
  RandomWalk(const Gaussian& prior, const Potential& potential, double beta);  ///< throws likewise
};

}  // namespace bayescheck
