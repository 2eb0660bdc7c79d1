#pragma once

// What a filter under test is given, and what it answers, as plain matrices.

#include <bayescheck/check/link.hpp>
#include <bayescheck/core/random.hpp>

#include <optional>
#include <vector>

namespace bayescheck {

/// x' = F·g(x) + N(0, Q), and then y = H·g(x') + N(0, R). A missing component of y is NaN.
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

/// The right answer by another route than any filter: it builds the joint Gaussian of all states
/// and data with 50 digits, and conditions it on one number at a time. Under the tanh link it takes
/// the tangents that the extended filter takes, and leaves out the smoother.
FilterAnswer condition_jointly(const FilterProblem& problem);

}  // namespace bayescheck
