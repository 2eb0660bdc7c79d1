#pragma once

// The Bayes update ρ = e^(−Φ)·μ / Z, with the evidence Z = ∫e^(−Φ) dμ. It works in log space, so a
// potential near 1e6 is no trouble. Each function throws on zero evidence, or if Φ is NaN or −∞.

#include <bayescheck/measure/discrete.hpp>
#include <bayescheck/measure/gaussian.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

template <typename Measure>
struct BayesUpdate {
  Measure posterior;
  double log_evidence;
};

/// The posterior has the prior's atoms, in the same order.
BayesUpdate<DiscreteMeasure> bayes_update(const DiscreteMeasure& prior, const Potential& potential);

/// The same from log L at each atom, which may be −∞. Throws on NaN, +∞ or another number of them.
BayesUpdate<DiscreteMeasure> reweight(const DiscreteMeasure& prior, const Vector& log_likelihood);

/// −Φ at each atom, and −∞ at those without weight.
Vector log_likelihoods(const DiscreteMeasure& prior, const Potential& potential);

/// The posterior lies on the prior's line or curve, and keeps a copy of the potential.
BayesUpdate<LineMeasure> bayes_update(const LineMeasure& prior, const Potential& potential);
BayesUpdate<CurveMeasure> bayes_update(const CurveMeasure& prior, const Potential& potential);

/// The conjugate formula for a prior N(m, s²) on ℝ and one datum y = x + N(0, r): precisions add,
/// and the mean is (m/s² + y/r) / (1/s² + 1/r). Throws on another prior, or unless r > 0.
Gaussian conjugate_posterior(const Gaussian& prior, double datum, double noise_variance);

}  // namespace bayescheck
