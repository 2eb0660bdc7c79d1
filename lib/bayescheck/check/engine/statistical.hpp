#pragma once

// A statistical trial: how it spends its draws, and what its pass is worth.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/transitions.hpp>

namespace bayescheck::judging {

inline constexpr Index enough_draws = 10'000;
inline constexpr Index diagnostic_draws = 16'000;  ///< to tell the faults of a kernel apart
inline constexpr double fitting_score = 4;         ///< the misfit of a fault that fits, in errors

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

inline Finding finding_of(const TestResult& failure, std::string diagnosis) {
  return {failure.statistic, failure.expected, failure.observed, std::move(diagnosis)};
}

/// The largest `detectable` among the tests of this moment.
double largest_detectable(const std::vector<TestResult>& tests, Moment moment);

/// The errors in mean and variance that all the tests so far would have caught.
class Excluded {
 public:
  void add(const std::vector<TestResult>& tests);
  [[nodiscard]] std::optional<std::string> text() const;  ///< nothing if that is next to nothing

 private:
  double mean_ = 0;
  double variance_ = 0;
};

/// Half the mean square jump of the slowest component, in variances. Independent draws give 1.
double mobility(const Transitions& transitions);

/// A kernel that stays put keeps every law. One that never moves a component fails, and one that
/// barely moves is inconclusive if it was given the steps to mix.
Outcome judge_movement(const Transitions& transitions, double tolerance, bool should_mix);

}  // namespace bayescheck::judging
