#pragma once

// A statistical trial: how it spends its draws, and what its pass is worth.

#include <bayescheck/check/engine/engine.hpp>

namespace bayescheck::judging {

inline constexpr double fitting_score = 4;  ///< the misfit of an explanation that fits, in errors

/// Why a case should be asked again, from the most pressing reason to none.
enum class Need : std::uint8_t { first, suspicion, evidence, power, none };

/// Looks at an experiment at sizes that are fixed beforehand, and that share the level equally. So
/// the verdict holds whichever of them are reached, for whatever reason.
class Sequence {
 public:
  /// There are `draws` for so many `cases`. One case may take half of them on a close call.
  Sequence(std::unique_ptr<Experiment> experiment, const Trial& trial, Budget& budget, Index draws,
           Index cases);

  Outcome look();
  [[nodiscard]] Need need() const;

  /// Go on to twice so many numbers if that is affordable, or as far as is affordable.
  void match(Index numbers);
  void be_thorough();

  [[nodiscard]] Index numbers() const { return units_ * experiment_->numbers; }
  [[nodiscard]] double work() const { return work_; }

 private:
  std::unique_ptr<Experiment> experiment_;
  Budget& budget_;
  bool ordinary_;
  std::vector<Index> sizes_;  // of the looks to come, falling
  double level_;              // of each
  Index share_;
  Index thorough_;
  Index planned_ = 0;
  Index units_ = 0;
  double work_ = 0;
  Need need_ = Need::first;
};

/// The failed test that is furthest out, if there is one.
std::optional<TestResult> worst_failure(const std::vector<TestResult>& tests);

inline Finding finding_of(const TestResult& failure, std::string diagnosis) {
  return {failure.statistic, failure.expected, failure.observed, std::move(diagnosis)};
}

Excluded excluded_by(const std::vector<TestResult>& tests);

inline bool lacks_evidence(const Outcome& outcome) {
  return outcome.excludes && !(outcome.excludes->mean <= outcome.demanded);
}

}  // namespace bayescheck::judging
