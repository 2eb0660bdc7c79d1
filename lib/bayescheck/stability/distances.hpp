#pragma once

#include <bayescheck/core/curve.hpp>
#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/transport/wasserstein.hpp>

namespace bayescheck {

/// Two priors that meet the same likelihood.
template <typename Measure>
struct Perturbation {
  Measure mu;
  Measure nu;
  Potential potential;
};

struct Distances {
  double prior;      ///< W = W_p(μ, ν)
  double posterior;  ///< W' = W_p(ρ_μ, ρ_ν)

  [[nodiscard]] double ratio() const { return posterior / prior; }  ///< W'/W
};

/// How far apart the priors are, and their posteriors. Throws as `wasserstein` and the update do.
template <typename Measure>
Distances distances(const Perturbation<Measure>& perturbation, double p) {
  const auto& [mu, nu, potential] = perturbation;
  return {.prior = wasserstein(mu, nu, p),
          .posterior = wasserstein(bayes_update(mu, potential).posterior,
                                   bayes_update(nu, potential).posterior, p)};
}

/// The points (W, W') of the perturbations family(parameter). Throws as `distances` does.
template <typename Family>
Curve distance_curve(const std::vector<double>& parameters, const Family& family, double p) {
  Curve curve;
  for (const double parameter : parameters) {
    const Distances w = distances(family(parameter), p);
    curve.push_back({w.prior, w.posterior});
  }
  return curve;
}

}  // namespace bayescheck
