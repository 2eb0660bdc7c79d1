#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/link.hpp>

namespace bayescheck {

/// x' = F·g(x) + N(0, Q), and then y = H·g(x') + N(0, R). A missing y is NaN throughout, unless
/// `with` has "partial-gaps".
struct FilterStep {
  Matrix F, Q, H, R;
  Vector y;
};

/// It adds B·u to a step's x'.
struct Control {
  Matrix B;
  Vector u;
};

/// Which states and data are angles. Those innovations wrap into (−π, π], and those states count
/// modulo 2π. F and H send angles only to angles, with whole coefficients.
struct Angles {
  std::vector<bool> state{}, y{};
};

struct FilterProblem {
  Vector mean;
  Matrix cov;
  Link link = Link::identity;
  std::vector<FilterStep> steps{};
  std::vector<Control> controls{};  ///< one for each step if `with` has "control", or else none
  Angles angles{};                  ///< empty unless `with` has "angles"
  Index particles = 0;              ///< these two are for a particle filter
  std::uint32_t seed = 0;

  /// B·u of this step, or 0.
  [[nodiscard]] Vector push(std::size_t step) const;
};

/// One entry for each step. The log-likelihood and the smoother's results are optional.
struct FilterAnswer {
  std::vector<Vector> means{};
  std::vector<Matrix> covs{};
  std::optional<double> loglik{};
  std::vector<Vector> smoothed_means{};
  std::vector<Matrix> smoothed_covs{};
};

using Filter = std::function<FilterAnswer(const FilterProblem&)>;

/// Is it the Kalman filter? The second also sends the tanh link, for the extended filter.
Judgement judge_filter(const Filter& filter, const JudgeOptions& options = {});
Judgement judge_extended(const Filter& filter, const JudgeOptions& options = {});

/// The model and the start that a filter has compiled in. B and the angles need no `with`.
struct FixedModel {
  Vector mean{};
  Matrix cov{}, F{}, Q{}, H{}, R{}, B{};
  Angles angles{};
  Link link = Link::identity;
};

/// Is it the Kalman filter of this model? Only the data vary. Throws std::invalid_argument unless
/// the sizes agree, with 100 states and data at most.
Judgement judge_fixed_filter(const Filter& filter, const FixedModel& model,
                             const JudgeOptions& options = {});

struct ParticleDemands {
  Index particles = 1000;
  double slack = judging::usual_slack;  ///< in sds, beyond the bias that so many particles have
  FixedModel model{};                   ///< if the filter has one compiled in
};

/// Are its answers those of the Kalman filter, on average over the seeds? `draws` counts calls.
Judgement judge_particle_filter(const Filter& filter, const ParticleDemands& demands = {},
                                const JudgeOptions& options = {});

namespace judging {
Judge filter_judge();
inline const bool filter_listed = enlist(filter_judge);
Judge extended_judge();
inline const bool extended_listed = enlist(extended_judge);
}  // namespace judging

}  // namespace bayescheck
