#pragma once

// Two independent samples have one law only if every function of a draw has one mean in both.

#include <bayescheck/stats/exact_tests.hpp>

#include <utility>

namespace bayescheck {

/// A named function, with its value at every draw of one sample.
struct Feature {
  std::string name;
  Vector values;
  Moment moment = Moment::other;
};
using Features = std::vector<Feature>;

/// Each value's rank from 0 to 2·count among so many quantiles. Equal values share a rank.
Eigen::ArrayXd ranks_among(const Eigen::ArrayXd& values, Index count);

/// The means, variances, ranks and tails of each component, and products of pairs of them, for two
/// samples of one size with a draw in each column. Both are scaled by their pooled statistics.
std::pair<Features, Features> law_features(const Matrix& a, const Matrix& b,
                                           std::vector<std::string> names = {});

/// The differences f(aᵢ) − f(bᵢ) must be symmetric about 0. Each result shows the mean of f in
/// `observed` and in `reference`, and they share `level`.
std::vector<TestResult> test_same_law(const Features& observed, const Features& reference,
                                      double level);

}  // namespace bayescheck
