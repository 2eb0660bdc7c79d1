#pragma once

// A program that prints too few digits gives wrong numbers from right code.

#include <bayescheck/check/judgement.hpp>

namespace bayescheck::judging {

/// The answers cannot count as evidence either way, so the examination is inconclusive.
struct Doubt : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The most digits that any answer has had.
class Digits {
 public:
  void add(const Matrix& answer);

  /// The gap between two numbers of this size that it could print, or 0 if it does not round.
  [[nodiscard]] double step(double size) const;

  [[nodiscard]] double relative_step() const;  ///< the same at worst, as a share of a number

  /// Throws Doubt if that step is at least `gap`.
  void excuse(double gap, double size) const;
  void excuse(const Finding& finding) const;

 private:
  int significant_ = 0;
  int decimals_ = 0;
};

}  // namespace bayescheck::judging
