#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/link.hpp>

namespace bayescheck {

/// x' = F·g(x) + N(0, Q), and then y = H·g(x') + N(0, R). A missing y is NaN.
struct FilterStep {
  Matrix F, Q, H, R;
  Vector y;
};

struct FilterProblem {
  Vector mean;
  Matrix cov;
  Link link = Link::identity;
  std::vector<FilterStep> steps{};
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

namespace judging {
Judge filter_judge();
inline const bool filter_listed = enlist(filter_judge);
Judge extended_judge();
inline const bool extended_listed = enlist(extended_judge);
}  // namespace judging

}  // namespace bayescheck
