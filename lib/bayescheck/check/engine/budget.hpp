#pragma once

// The draws and the time that an examination may spend.

#include <bayescheck/check/judgement.hpp>

namespace bayescheck::judging {

inline constexpr const char* clock_ended = "the clock ended first; --seconds gives more time";
inline constexpr const char* draws_ended = "the draws ran out; --draws gives more";

/// What it takes to ask about one problem. A unit is one start, or one update of an ensemble.
struct Cost {
  Index least = 16;   ///< units in a request
  Index most = 4000;  ///< likewise
  Index draws = 1;    ///< in a unit
  double work = 1;    ///< of a unit, such as its steps
  double last_work = 0;
  double last_seconds = 0;
};

class Budget {
 public:
  explicit Budget(const JudgeOptions& options);

  /// Asks for so many units, in requests that the subject can answer in time. Their sizes depend on
  /// the clock only where it binds. Throws OutOfBudget.
  void spend(Index units, Cost& cost, const std::function<void(Index)>& ask);
  void mind_the_clock() const;  ///< throws OutOfBudget
  void charge(Index draws);     ///< for requests that a judge sizes itself; throws likewise

  /// Once a failure is known, each further stage gets a quarter of the clock. It gets only a moment
  /// if that would be far too little for so slow a subject. A replay keeps the whole clock.
  void begin_stage();

  [[nodiscard]] double now() const { return options_.clock(); }
  [[nodiscard]] Index spent() const { return spent_; }
  [[nodiscard]] Index draws_left() const { return options_.draws - spent_; }

 private:
  [[nodiscard]] double seconds_left() const;
  [[nodiscard]] Index request_size(const Cost& cost) const;

  const JudgeOptions& options_;
  double end_;
  double stage_start_ = infinity;
  double best_pace_ = infinity;  // seconds for a unit of work
  Index spent_ = 0;
};

}  // namespace bayescheck::judging
