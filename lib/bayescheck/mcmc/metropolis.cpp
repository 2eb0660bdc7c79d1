#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/mcmc/metropolis.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

constexpr Require require("Metropolis");

double log_metropolis(double energy_u, double energy_v) {
  return energy_v == infinity ? -infinity : std::min(0.0, energy_u - energy_v);
}

}  // namespace

Metropolis::Metropolis(Vector centre, double pull, Gaussian noise, Potential energy)
    : centre_(std::move(centre)),
      pull_(pull),
      noise_(std::move(noise)),
      energy_(std::move(energy)) {
  require.finite("centre", centre_);
  require.finite("pull", pull_);
  require.size("the dimension of noise", noise_.dimension(), centre_.size());
}

void Metropolis::check_state(const Vector& u) const {
  require.size("the size of the state", u.size(), centre_.size());
  require.finite("state", u);
}

Vector Metropolis::contract_and_add(const Vector& u, Vector step) const {
  step += u - pull_ * (u - centre_);
  return step;
}

Vector Metropolis::advance(Vector u, Random& random, Index steps) const {
  check_state(u);
  require.at_least("steps", static_cast<double>(steps), 0);
  double energy_u = require.potential_at(energy_, u);
  for (Index step = 0; step < steps; ++step) {
    Vector v = contract_and_add(u, noise_.sample(random));
    const double energy_v = require.potential_at(energy_, v);
    if (std::log(random.uniform()) < log_metropolis(energy_u, energy_v)) {
      u = std::move(v);
      energy_u = energy_v;
    }
  }
  return u;
}

Vector Metropolis::propose(const Vector& u, Random& random) const {
  check_state(u);
  return contract_and_add(u, noise_.sample(random));
}

Gaussian Metropolis::proposal(const Vector& u) const {
  check_state(u);
  return noise_.recentred(contract_and_add(u, noise_.mean()));
}

double Metropolis::log_acceptance(const Vector& u, const Vector& v) const {
  check_state(u);
  check_state(v);
  return log_metropolis(require.potential_at(energy_, u), require.potential_at(energy_, v));
}

}  // namespace bayescheck
