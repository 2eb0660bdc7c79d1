#pragma once

namespace bayescheck {

/// A bound on the probability that right code fails any of a set of tests. By the union bound it
/// holds as long as their levels add up to no more, however the tests depend on each other.
class FalseAlarmBudget {
 public:
  explicit FalseAlarmBudget(double total);

  /// The level for each of `parts` equal parts, rounded down to three digits.
  [[nodiscard]] double share(int parts) const;

  /// Books a test's level. Throws std::logic_error, and books nothing, if it is not affordable.
  void spend(double level);

  [[nodiscard]] double spent() const { return spent_; }

 private:
  double total_;
  double spent_ = 0;
};

}  // namespace bayescheck
