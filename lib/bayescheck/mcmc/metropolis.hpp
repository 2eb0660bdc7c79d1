#pragma once

#include <bayescheck/measure/gaussian.hpp>

namespace bayescheck {

/// From u it proposes v = u − pull·(u − centre) + noise, and accepts with probability
/// min(1, e^(E(u) − E(v))) for an energy E. A proposal with E = +∞ is always rejected.
/// It holds no state of the chain.
class Metropolis {
 public:
  /// Throws unless the sizes agree and all is finite. The functions below throw on a state that is
  /// of another size or not finite, and on an energy of NaN or −∞.
  Metropolis(Vector centre, double pull, Gaussian noise, Potential energy);

  /// The state after `steps` steps from u.
  [[nodiscard]] Vector advance(Vector u, Random& random, Index steps = 1) const;

  /// A draw of v given u, its law, and the log of the probability that v is accepted. They share
  /// their code with `advance`.
  [[nodiscard]] Vector propose(const Vector& u, Random& random) const;
  [[nodiscard]] Gaussian proposal(const Vector& u) const;
  [[nodiscard]] double log_acceptance(const Vector& u, const Vector& v) const;

 private:
  void check_state(const Vector& u) const;
  [[nodiscard]] Vector contract_and_add(const Vector& u, Vector step) const;

  Vector centre_;
  double pull_;
  Gaussian noise_;
  Potential energy_;
};

}  // namespace bayescheck
