#pragma once

// Testing by betting (Waudby-Smith and Ramdas, 2024). Each independent replicate gives a score dₖ
// in [−1, 1] for each of K features. If every E dₖ = 0, then the wealth
//
//     W = mean over k and λ of Π(1 + λ·dₖ),    λ = ±0.9·2⁻ʲ, j = 0…8,
//
// is a martingale, and P(W ever reaches 1/α) ≤ α (Ville, 1939). So the test is exact for any law
// and any sample size, and may be looked at as often as one likes.

#include <bayescheck/stats/exact_tests.hpp>

namespace bayescheck {

class BettingTest {
 public:
  /// Is every mean 0? Throws unless there is a feature.
  explicit BettingTest(Index features);

  /// Is every mean within its slack? Throws unless −1 ≤ lowest ≤ 0 ≤ highest ≤ 1.
  BettingTest(const Vector& lowest, const Vector& highest);

  /// The same for scores that lie in [least, greatest]. The stakes grow as that range shrinks, so a
  /// few rare events can decide. Throws unless −1 ≤ least < 0 < greatest ≤ 1.
  BettingTest(const Vector& lowest, const Vector& highest, const Vector& least,
              const Vector& greatest);

  /// Shares the first wealth among the features in these proportions, and not equally. Throws
  /// unless they are positive and finite, and no score has been added.
  void weigh(const Vector& weights);

  /// A column for each replicate. The features must have been chosen before those were seen. A NaN
  /// is always rejected. Throws on a score outside its range, or on the wrong number of rows.
  void add(const Matrix& scores);

  /// Compares log W, as it stands now, with log(1/level). Throws unless 0 < level < 1.
  [[nodiscard]] TestResult result(double level) const;

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] double log_wealth() const { return log_wealth_; }
  [[nodiscard]] double log_wealth(Index feature) const;  ///< of its best stake
  [[nodiscard]] double mean(Index feature) const;
  [[nodiscard]] double sd(Index feature) const;

  /// By how many standard errors the mean lies beyond its slack.
  [[nodiscard]] double excess(Index feature) const;

  /// The least mean, of either sign, that so many replicates would reject with the stated power, if
  /// they scatter like those so far. It is infinite if there is none.
  [[nodiscard]] double detectable(Index feature, double level, double replicates) const;

 private:
  void bet(Index feature, const Eigen::Ref<const Matrix>& scores);

  Eigen::ArrayXd lowest_, highest_, least_, greatest_;
  Eigen::ArrayXXd log_wealths_;  // a column for each feature; bets on a rise, and then on a fall
  Eigen::ArrayXd sums_, squares_;
  Eigen::ArrayXd log_weights_;  // the weights have the mean 1
  double log_wealth_ = 0;
  Index count_ = 0;
};

}  // namespace bayescheck
