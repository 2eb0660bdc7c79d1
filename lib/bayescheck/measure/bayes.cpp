#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/bayes.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

constexpr Require update_requires("bayes_update");

[[noreturn]] void fail_on_zero_evidence() {
  update_requires.fail(
      "the evidence must be positive, but is 0: the potential is +inf wherever the prior "
      "has mass");
}

}  // namespace

Vector log_likelihoods(const DiscreteMeasure& prior, const Potential& potential) {
  Vector result = Vector::Constant(prior.size(), -infinity);
  for (const Index i : prior.support()) {
    result[i] = -update_requires.potential_at(potential, prior.points().col(i));
  }
  return result;
}

BayesUpdate<DiscreteMeasure> reweight(const DiscreteMeasure& prior, const Vector& log_likelihood) {
  update_requires.size("the size of log_likelihood", log_likelihood.size(), prior.size());
  double shift = -infinity;  // the log of the largest product of weight and likelihood
  for (const Index i : prior.support()) {
    if (!(log_likelihood[i] < infinity)) {
      update_requires.that(false, fmt::format("log_likelihood[{}]", i), log_likelihood[i],
                           "finite or -inf");
    }
    shift = std::max(shift, log_likelihood[i] + std::log(prior.given_weights()[i]));
  }
  if (shift == -infinity) fail_on_zero_evidence();

  // A weight is multiplied, not logged and restored, so a tiny one keeps all its digits.
  Vector weights = Vector::Zero(prior.size());
  for (const Index i : prior.support()) {
    const long double factor = std::exp(log_likelihood[i] - static_cast<long double>(shift));
    weights[i] = static_cast<double>(prior.given_weights()[i] * factor);
  }
  const double log_evidence = std::log(weights.sum() / prior.given_weights().sum()) + shift;
  return {.posterior = {prior.points(), std::move(weights)}, .log_evidence = log_evidence};
}

BayesUpdate<DiscreteMeasure> bayes_update(const DiscreteMeasure& prior,
                                          const Potential& potential) {
  return reweight(prior, log_likelihoods(prior, potential));
}

BayesUpdate<CurveMeasure> bayes_update(const CurveMeasure& prior, const Potential& potential) {
  const auto log_density = [prior, potential](double z) {
    const double log_prior = prior.latent.log_pdf(z);
    if (log_prior == -infinity) return log_prior;
    return log_prior - update_requires.potential_at(potential, prior.point(z));
  };
  try {
    Density latent(log_density, prior.latent.knots());
    const double log_evidence = latent.log_normalizer();
    return {.posterior = {std::move(latent), prior.point}, .log_evidence = log_evidence};
  } catch (const Density::NoMass&) {
    fail_on_zero_evidence();
  }
}

BayesUpdate<LineMeasure> bayes_update(const LineMeasure& prior, const Potential& potential) {
  const Path line = [origin = prior.origin(), direction = prior.direction()](double z) -> Vector {
    return origin + z * direction;
  };
  auto [curve, log_evidence] = bayes_update(CurveMeasure{prior.latent(), line}, potential);
  return {.posterior = {std::move(curve.latent), prior.origin(), prior.direction()},
          .log_evidence = log_evidence};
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
