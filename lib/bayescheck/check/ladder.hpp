#pragma once

// What the judges share: the walk through a list of cases, and the comparison of numbers.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/exact_tests.hpp>

#include <string>

namespace bayescheck::judging {

/// What one case showed. A diagnosis holds only the known fault that fits, if any.
struct Outcome {
  std::optional<Finding> finding = std::nullopt;
  std::string note{};
  bool inconclusive = false;
  Index draws = 0;
};

/// A case's own share of the options.
struct Allowance {
  Random random;
  double level;
  Index draws;
  double tolerance;
};

/// Runs the cases until one fails. `excludes` is called for a pass.
Judgement climb(const std::vector<Case>& cases, const JudgeOptions& options,
                const std::function<Outcome(const Case&, Allowance&)>& run,
                const std::function<std::string()>& excludes);

/// The problem of a case, which a replay may have brought from another kind of check.
template <typename Kind>
const Kind& problem_of(const Case& which) {
  if (const Kind* problem = std::get_if<Kind>(&which.problem)) return *problem;
  throw BrokenSubject("the case to replay belongs to another kind of check");
}

/// The protocol promises a seed below 2³¹.
inline std::uint32_t request_seed(Random& random) {
  return static_cast<std::uint32_t>(random.bits() >> 33);
}

void validate(const JudgeOptions& options);
void require_shape(const std::string& what, const Matrix& answer, Index rows, Index columns);

/// The entry that is furthest beyond tolerance × its scale, if any is. NaN is beyond everything.
std::optional<Finding> compare(const std::string& what, const Matrix& observed,
                               const Matrix& expected, const Matrix& scales, double tolerance);

/// Means are judged on the scale |mᵢ| + sdᵢ, and covariances on sdᵢ·sdⱼ.
Vector mean_scales(const Vector& mean, const Matrix& covariance);
Matrix covariance_scales(const Matrix& covariance);

std::string excludes_relative_error(double tolerance);

/// The factors by which whole problems are rescaled. Single precision cannot square the largest.
std::vector<double> overall_scales(double tolerance);

/// Dense, with the condition number below 100, and with three digits in each entry.
Matrix random_covariance(Index size, Random& random);
Matrix random_matrix(Index rows, Index columns, Random& random);

/// Statistical tests on growing batches, which share the level equally. They stop at the first
/// failure, and go past an eighth of the draws, and past `enough`, only while a test is close to
/// failing.
struct Sequence {
  std::optional<TestResult> failure;
  std::vector<TestResult> guaranteed;  ///< the tests of the last batch that always runs
  Index draws = 0;
};
Sequence test_in_batches(double level, Index most_draws, Index enough,
                         const std::function<void(Index more)>& draw,
                         const std::function<std::vector<TestResult>(double level)>& tests);

/// The failed test that is furthest out, if there is one.
std::optional<TestResult> worst_failure(const std::vector<TestResult>& tests);

}  // namespace bayescheck::judging
