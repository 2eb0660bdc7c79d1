#pragma once

// An experiment under way: it is drawn in turns, and its evidence is looked at after every reply.

#include <bayescheck/check/engine/experiment.hpp>
#include <bayescheck/check/engine/schedule.hpp>

#include <deque>
#include <memory>

namespace bayescheck::judging {

class SequentialTest {
 public:
  /// There are `draws` for so many `cases`. One case may take half of them on a close call.
  SequentialTest(std::unique_ptr<Experiment> experiment, double level, Budget& budget, Index draws,
                 Index cases);

  /// Throws Doubt if a failure may come from units that share their random numbers.
  Outcome take_turn();
  Outcome assess();  ///< of all so far

  /// Plans at least so many numbers of answers, if the time and `most_draws` allow.
  void extend_to(Index numbers, Index most_draws);

  /// If the time does not allow its plan, it ends at so many numbers; or now, if those are too
  /// many.
  void hurry_to(Index numbers);

  [[nodiscard]] Standing standing() const;
  /// Of its answers; after a failure, of those that it took to show that.
  [[nodiscard]] Index numbers() const {
    return decisive_units_.value_or(standing_.units) * experiment_->plan.numbers;
  }
  [[nodiscard]] const Experiment& experiment() const { return *experiment_; }
  [[nodiscard]] const std::optional<Evidence>& evidence() const { return evidence_; }

 private:
  struct Reply {
    double replicates;
    Vector sums;  // of each score
  };

  [[nodiscard]] bool has_time_for(Index units) const;
  std::optional<Fail> ask(Index units, bool is_first);
  Fail confirmed_failure(Index units);

  std::unique_ptr<Experiment> experiment_;
  double level_;
  Budget& budget_;
  Standing standing_;
  std::optional<Evidence> evidence_;
  std::optional<Index> decisive_units_;
  std::deque<Reply> replies_;  // the last few
  double work_of_replies_ = 0;
};

}  // namespace bayescheck::judging
