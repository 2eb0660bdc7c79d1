#pragma once

// Two independent samples have one law only if every function of a draw has one mean in both.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/stats/exact_tests.hpp>

namespace bayescheck::judging {

using Names = std::vector<std::string>;

/// x1, x2 and so on.
Names component_names(Index count);

/// Each value's rank from 0 to 2·count among so many quantiles. Equal values share a rank.
Eigen::ArrayXd ranks_among(const Eigen::ArrayXd& values, Index count);

/// The differences between the two must be symmetric about 0. The result shows their means.
TestResult compare_means(const std::string& name, const Eigen::ArrayXd& observed,
                         const Eigen::ArrayXd& reference, double level,
                         Moment moment = Moment::other);

/// Compares the mean, variance, ranks and tails of each component, and the dependence of each pair,
/// in two samples of one size with a draw in each column. The results share `level`.
std::vector<TestResult> test_same_law(const Matrix& observed, const Matrix& reference,
                                      const Names& names, double level);

/// If one of those tests has failed, a mean, variance, quantile or correlation that differs.
std::optional<Finding> difference_in_law(const Matrix& observed, const Matrix& reference,
                                         const Names& names, const std::vector<TestResult>& tests);

/// The quantile at which two samples of one size differ most, and that gap in errors.
std::pair<Finding, double> quantile_gap(Vector observed, Vector reference, const std::string& name);

}  // namespace bayescheck::judging
