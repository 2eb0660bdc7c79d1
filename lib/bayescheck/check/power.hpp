#pragma once

// What a statistical pass is worth.

#include <bayescheck/check/ladder.hpp>
#include <bayescheck/check/transitions.hpp>

namespace bayescheck::judging {

inline constexpr Index enough_draws = 10'000;
inline constexpr const char* too_few_draws =
    "there are too few draws to exclude even a gross error";

/// The largest `detectable` among the tests of this moment.
double largest_detectable(const std::vector<TestResult>& tests, Moment moment);

/// The errors in mean and variance that all the tests so far would have caught.
class Excluded {
 public:
  void add(const std::vector<TestResult>& tests);
  [[nodiscard]] std::string text() const;

  /// Turns a pass that excludes next to nothing into an inconclusive verdict.
  void demand_power(Judgement& judgement) const;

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
