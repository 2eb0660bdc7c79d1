#pragma once

// The coupling of two posteriors from one of their priors (Cao, arXiv:2609.07197, Appendix A).

#include <bayescheck/stability/distances.hpp>
#include <bayescheck/transport/plan.hpp>

namespace bayescheck {

/// Let π be a plan between the priors, a = L(x)/Z_μ and b = L(y)/Z_ν. The coupling keeps
/// min(a, b)·π, and pairs what is left of the two posteriors independently.
struct PosteriorCoupling {
  Plan kept;
  Vector left_from;  ///< the x-marginal of (a − b)₊·π; its sum is r
  Vector left_to;    ///< the y-marginal of (b − a)₊·π
  double peak;       ///< B/ζ: the largest L on either prior over the smaller evidence

  /// All of it. The independent part has a move for each pair of atoms with mass left.
  [[nodiscard]] Plan plan() const;
};

/// From log L at each atom of either prior, or from Φ. Throws as `check_plan` and `reweight` do.
PosteriorCoupling couple_posteriors(const Plan& plan, const DiscreteMeasure& mu,
                                    const Vector& log_likelihood_mu, const DiscreteMeasure& nu,
                                    const Vector& log_likelihood_nu);
PosteriorCoupling couple_posteriors(const Plan& plan, const Perturbation<DiscreteMeasure>& priors);

/// A bound on W' for any centre c, where W is the distance that π attains: W'ᵖ ≤ (B/ζ)·Wᵖ +
/// 2^(p−1)·∫(‖x − c‖ᵖ·(a − b)₊ + ‖y − c‖ᵖ·(b − a)₊) dπ. Throws unless p ≥ 1, W ≥ 0 and the sizes
/// agree.
double coupling_estimate(const PosteriorCoupling& coupling, const DiscreteMeasure& mu,
                         const DiscreteMeasure& nu, double prior_distance, double p,
                         const Vector& centre);

}  // namespace bayescheck
