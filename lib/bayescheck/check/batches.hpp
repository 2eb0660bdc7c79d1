#pragma once

// Early stopping that keeps the level of a test.

#include <bayescheck/stats/exact_tests.hpp>

#include <optional>

namespace bayescheck::judging {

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
