#pragma once

// The draws and the time that an examination may spend.

#include <bayescheck/check/judgement.hpp>

namespace bayescheck::judging {

inline constexpr const char* clock_ended = "the clock ended first; --seconds gives more time";
inline constexpr const char* draws_ended = "the draws ran out; --draws gives more";

/// What it takes to ask about one problem. A unit is one start, fit, or update of an ensemble.
struct Cost {
  Index least = 16;   ///< units in a request, which has a multiple of this
  Index most = 4000;  ///< units in a request
  Index draws = 1;    ///< in a unit
  double work = 1;    ///< of a unit, such as its steps
  double last_work = 0;
  double last_seconds = 0;
};

/// A diagnosis cannot have what it asks for. The message is an option and a value that would do.
struct Shortage : OutOfBudget {
  using OutOfBudget::OutOfBudget;
};

/// A count for a message, rounded up to two digits.
std::string rounded_up(double count);

class Budget {
 public:
  explicit Budget(const JudgeOptions& options);

  /// The units of the next request: those wanted, or fewer if the subject could not answer them in
  /// time, or 0 if the budget is spent. They depend on the clock only where it binds.
  [[nodiscard]] Index allow(Index wanted, const Cost& cost) const;

  /// Pays for a request, and makes it. Only the first of a series is timed, since the others may
  /// have been under way already.
  void ask(Index units, Cost& cost, bool is_first, const std::function<void()>& request);

  /// For a diagnosis: so many units, in requests that `allow` sizes. These three throw a
  /// Shortage as soon as it is clear that the units cannot be had.
  void spend(Index units, Cost& cost, const std::function<void(Index)>& request);
  void require(Index units, const Cost& cost) const;
  void mind_the_clock() const;

  /// From now on, only this share of the whole time. A replay always keeps all of it.
  void limit_time(double share);
  void stop(const std::string& why) { stopped_ = why; }

  [[nodiscard]] std::string stopped() const;  ///< why no request may begin, if none may
  [[nodiscard]] double work_left() const;     ///< that fits in the time left, at the best pace
  [[nodiscard]] Index spent() const { return spent_; }
  [[nodiscard]] Index draws_left() const { return options_.draws - spent_; }

 private:
  [[nodiscard]] double seconds_left() const;

  const JudgeOptions& options_;
  double end_;
  double stage_end_ = infinity;
  double best_pace_ = infinity;  // seconds for a unit of work
  Index spent_ = 0;
  std::string stopped_;
};

}  // namespace bayescheck::judging
