#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/mcmc/pcn.hpp>

#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

// The law of β·ξ.
Gaussian step_noise(const Require& require, const Gaussian& prior, double beta) {
  require.between("beta", beta, 0, 1);
  return prior.recentred(Vector::Zero(prior.dimension()), beta);
}

// 1 − √(1 − β²), in a form that does not cancel for a small β.
double pull_towards_mean(double beta) {
  return square(beta) / (1 + std::sqrt((1 - beta) * (1 + beta)));
}

}  // namespace

Pcn::Pcn(const Gaussian& prior, Potential potential, double beta)
    : Metropolis(prior.mean(), pull_towards_mean(beta), step_noise(Require("Pcn"), prior, beta),
                 std::move(potential)) {}

RandomWalk::RandomWalk(const Gaussian& prior, const Potential& potential, double beta)
    : Metropolis(prior.mean(), 0, step_noise(Require("RandomWalk"), prior, beta),
                 [potential, whiten = prior.coordinates().whiten](const Vector& u) {
                   return potential(u) + whiten(u).squaredNorm() / 2;
                 }) {}

}  // namespace bayescheck
