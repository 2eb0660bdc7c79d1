#pragma once

#include <bayescheck/core/random.hpp>
#include <bayescheck/measure/gaussian.hpp>

namespace bayescheck {

/// The preconditioned Crank–Nicolson kernel (Cotter, Roberts, Stuart and White, 2013) for the
/// posterior e^(−Φ)·N(m, C). From u it proposes
///
///     v = m + √(1 − β²)·(u − m) + β·ξ,    ξ ~ N(0, C),
///
/// and accepts with probability min(1, e^(Φ(u) − Φ(v))). It holds no state of the chain.
class Pcn {
 public:
  Pcn(const Gaussian& prior, Potential potential, double beta);

  /// The state after `steps` steps from u.
  [[nodiscard]] Vector advance(Vector u, Random& random, Index steps = 1) const;

  /// The law of v given u, and the log of the probability that v is accepted. They share their code
  /// with `advance`.
  [[nodiscard]] Gaussian proposal(const Vector& u) const;
  [[nodiscard]] double log_acceptance(const Vector& u, const Vector& v) const;

 private:
  void check_state(const Vector& u) const;
  [[nodiscard]] Vector contract(const Vector& u) const;

  Vector prior_mean_;
  Potential potential_;
  double pull_;     // 1 − √(1 − β²)
  Gaussian noise_;  // the law of β·ξ
};

}  // namespace bayescheck
