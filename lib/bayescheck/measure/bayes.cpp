#include <bayescheck/core/require.hpp>
#include <bayescheck/measure/bayes.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

constexpr Require require("bayes_update");

[[noreturn]] void fail_on_zero_evidence() {
  require.fail("the evidence must be positive, but is 0: the potential is +inf wherever the prior "
               "has mass");
}

}  // namespace

BayesUpdate<DiscreteMeasure> bayes_update(const DiscreteMeasure& prior,
                                          const Potential& potential) {
  Vector phi = Vector::Constant(prior.size(), infinity);
  double shift = infinity;  // −log of the largest product of weight and likelihood
  for (Index i = 0; i < prior.size(); ++i) {
    if (prior.weights()[i] == 0) continue;
    phi[i] = require.potential_at(potential, prior.points().col(i));
    shift = std::min(shift, phi[i] - std::log(prior.weights()[i]));
  }
  if (shift == infinity) fail_on_zero_evidence();

  // A weight is multiplied, not logged and restored, so a tiny one keeps all its digits.
  Vector weights(prior.size());
  for (Index i = 0; i < prior.size(); ++i) {
    const long double factor = std::exp(static_cast<long double>(shift) - phi[i]);
    weights[i] = static_cast<double>(prior.weights()[i] * factor);
  }
  const double log_evidence = std::log(weights.sum()) - shift;
  return {.posterior = {prior.points(), std::move(weights)}, .log_evidence = log_evidence};
}

BayesUpdate<LineMeasure> bayes_update(const LineMeasure& prior, const Potential& potential) {
  const auto log_density = [prior, potential](double z) {
    const double log_prior = prior.latent().log_pdf(z);
    if (log_prior == -infinity) return log_prior;
    return log_prior - require.potential_at(potential, prior.point(z));
  };
  try {
    Density latent(log_density, prior.latent().knots());
    const double log_evidence = latent.log_normalizer();
    return {.posterior = {std::move(latent), prior.origin(), prior.direction()},
            .log_evidence = log_evidence};
  } catch (const Density::NoMass&) {
    fail_on_zero_evidence();
  }
}

Gaussian conjugate_posterior(const Gaussian& prior, double datum, double noise_variance) {
  const Require require("conjugate_posterior");
  require.size("the dimension of prior", prior.dimension(), 1);
  require.finite("datum", datum);
  require.positive("noise_variance", noise_variance);
  const double variance = prior.covariance()(0, 0);
  const double prior_share = noise_variance / (variance + noise_variance);
  const double datum_share = variance / (variance + noise_variance);
  return {prior_share * prior.mean()[0] + datum_share * datum, prior_share * variance};
}

}  // namespace bayescheck
