#pragma once

#include <bayescheck/check/calibration/judge.hpp>
#include <bayescheck/check/engine/wager.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <unordered_set>

namespace bayescheck::judging {

/// What the fits say, summed or one at a time.
struct Scores {
  static constexpr Index bins = 10;

  Vector observed, expected;  ///< the mean feature of each bet: at the truth, and in a right fit
  Matrix observed_ranks, expected_ranks;  ///< likewise the share in each bin, for each row
  Vector truth, error;                    ///< of each parameter; the error is mean − truth
};

/// Scores fits of the form of the first. Throws Malformed where they cannot count as evidence, and
/// std::runtime_error on a wrong answer.
class Scorer {
 public:
  Scorer(const Fit& first, bool with_pairs, double tolerance);

  Scores score(const Fit& fit);

  /// Throws BrokenSubject on repetition that one fit alone could owe to chance.
  void require_variety() const;

  const bool is_gaussian;
  const Layout layout;
  const std::vector<Bet> bets;

 private:
  [[nodiscard]] Scores score_chains(const Vector& truth, const std::vector<Matrix>& chains) const;
  [[nodiscard]] Scores score_gaussian(const Vector& truth, const Fit& fit) const;
  void note_repetition(const Vector& truth, const std::vector<Matrix>& chains);

  double tolerance_;
  Index fits_ = 0;
  Index fits_with_copies_ = 0;
  std::unordered_set<std::size_t> truths_, replies_;
};

/// In the sds that a fit claims, the truth is N(shift, scale²).
struct Miscalibration {
  double shift = 0;
  double scale = 1;

  /// The one at which the truth's rank u has these means of u and of (2u − 1)².
  static Miscalibration with_means(double location, double spread);

  [[nodiscard]] double location() const;
  [[nodiscard]] double spread() const;
};

/// The means of a bet's score that the slack allows.
Interval allowed_means(const Bet& bet, const Layout& layout, double slack);

/// The evidence of all fits so far, in the user's units.
struct Tally {
  const Scorer& scorer;
  const Wager& wager;
  const Scores& sums;

  /// Of one row, the errors that so many fits would catch.
  [[nodiscard]] Excluded excluded(Index row, double fits) const;

  [[nodiscard]] Finding finding() const;
  [[nodiscard]] std::vector<RankHistogram> histograms() const;
};

}  // namespace bayescheck::judging
