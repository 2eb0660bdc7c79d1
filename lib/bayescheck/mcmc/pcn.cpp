#include <bayescheck/core/require.hpp>
#include <bayescheck/mcmc/pcn.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

constexpr Require require("Pcn");

// 1 − √(1 − β²), in a form that does not cancel for a small β.
double pull_towards_mean(double beta) {
  require.between("beta", beta, 0, 1);
  return square(beta) / (1 + std::sqrt((1 - beta) * (1 + beta)));
}

double log_metropolis(double phi_u, double phi_v) {
  return phi_v == infinity ? -infinity : std::min(0.0, phi_u - phi_v);
}

}  // namespace

Pcn::Pcn(const Gaussian& prior, Potential potential, double beta)
    : prior_mean_(prior.mean()),
      potential_(std::move(potential)),
      pull_(pull_towards_mean(beta)),
      noise_(Gaussian::from_factor(Vector::Zero(prior.dimension()), beta * prior.factor())) {}

void Pcn::check_state(const Vector& u) const {
  require.size("the size of the state", u.size(), prior_mean_.size());
  require.finite("state", u);
}

Vector Pcn::contract(const Vector& u) const {
  return u - pull_ * (u - prior_mean_);
}

Vector Pcn::advance(Vector u, Random& random, Index steps) const {
  check_state(u);
  require.at_least("steps", static_cast<double>(steps), 0);
  double phi_u = require.potential_at(potential_, u);
  for (Index step = 0; step < steps; ++step) {
    Vector v = contract(u);
    v += noise_.sample(random);
    const double phi_v = require.potential_at(potential_, v);
    if (std::log(random.uniform()) < log_metropolis(phi_u, phi_v)) {
      u = std::move(v);
      phi_u = phi_v;
    }
  }
  return u;
}

Gaussian Pcn::proposal(const Vector& u) const {
  check_state(u);
  return Gaussian::from_factor(contract(u), noise_.factor());
}

double Pcn::log_acceptance(const Vector& u, const Vector& v) const {
  check_state(u);
  check_state(v);
  return log_metropolis(require.potential_at(potential_, u), require.potential_at(potential_, v));
}

}  // namespace bayescheck
