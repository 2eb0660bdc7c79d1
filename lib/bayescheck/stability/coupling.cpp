#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/stability/coupling.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {

Plan PosteriorCoupling::plan() const {
  Plan whole = kept;
  const double r = left_from.sum();
  for (Index i = 0; i < left_from.size(); ++i) {
    for (Index j = 0; left_from[i] > 0 && j < left_to.size(); ++j) {
      if (left_to[j] > 0) whole.push_back({i, j, left_from[i] / r * left_to[j]});
    }
  }
  return whole;
}

PosteriorCoupling couple_posteriors(const Plan& plan, const DiscreteMeasure& mu,
                                    const Vector& log_likelihood_mu, const DiscreteMeasure& nu,
                                    const Vector& log_likelihood_nu) {
  check_plan(plan, mu, nu);
  const double log_z_mu = reweight(mu, log_likelihood_mu).log_evidence;
  const double log_z_nu = reweight(nu, log_likelihood_nu).log_evidence;
  const double log_b = std::max(log_likelihood_mu(mu.support()).maxCoeff(),
                                log_likelihood_nu(nu.support()).maxCoeff());
  PosteriorCoupling coupling{.kept = {},
                             .left_from = Vector::Zero(mu.size()),
                             .left_to = Vector::Zero(nu.size()),
                             .peak = std::exp(log_b - std::min(log_z_mu, log_z_nu))};
  for (const auto& [from, to, mass] : plan) {
    const double a = mass * std::exp(log_likelihood_mu[from] - log_z_mu);
    const double b = mass * std::exp(log_likelihood_nu[to] - log_z_nu);
    coupling.kept.push_back({from, to, std::min(a, b)});
    coupling.left_from[from] += std::max(a - b, 0.0);
    coupling.left_to[to] += std::max(b - a, 0.0);
  }
  return coupling;
}

PosteriorCoupling couple_posteriors(const Plan& plan, const Perturbation<DiscreteMeasure>& priors) {
  const auto& [mu, nu, potential] = priors;
  return couple_posteriors(plan, mu, log_likelihoods(mu, potential), nu,
                           log_likelihoods(nu, potential));
}

double coupling_estimate(const PosteriorCoupling& coupling, const DiscreteMeasure& mu,
                         const DiscreteMeasure& nu, double prior_distance, double p,
                         const Vector& centre) {
  const Require require("coupling_estimate");
  require.at_least("p", p, 1);
  require.at_least("prior_distance", prior_distance, 0);
  require.size("the size of centre", centre.size(), mu.dimension());
  require.size("the dimension of nu", nu.dimension(), mu.dimension());
  require.size("the size of mu", mu.size(), coupling.left_from.size());
  require.size("the size of nu", nu.size(), coupling.left_to.size());
  // Long doubles hold the p-th powers at any scale.
  const auto moment = [&](const DiscreteMeasure& measure, const Vector& masses) {
    long double sum = 0;
    for (Index i = 0; i < measure.size(); ++i) {
      sum += masses[i] * std::pow(2.0L * (measure.points().col(i) - centre).hypotNorm(), p) / 2;
    }
    return sum;
  };
  const long double kept = coupling.peak * std::pow(static_cast<long double>(prior_distance), p);
  return static_cast<double>(
      std::pow(kept + moment(mu, coupling.left_from) + moment(nu, coupling.left_to), 1 / p));
}

}  // namespace bayescheck
