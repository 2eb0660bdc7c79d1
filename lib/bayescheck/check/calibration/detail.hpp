#pragma once

#include <bayescheck/check/calibration/judge.hpp>
#include <bayescheck/check/engine/ranks.hpp>
#include <bayescheck/check/engine/residuals.hpp>
#include <bayescheck/check/engine/rounding.hpp>
#include <bayescheck/core/random.hpp>

#include <unordered_set>

namespace bayescheck::judging {

/// A Gaussian fit has these two rows below its reported ones.
inline constexpr const char* chi_squared_name = "the χ² of the error";
inline constexpr const char* narrow_name =
    "the χ² of the error along the fit's narrowest directions";

/// What fits say, summed or one at a time.
struct Tally {
  static constexpr Index bins = 10;

  Vector observed, expected;  ///< each feature: at the truth, and its mean in a right fit
  Matrix observed_ranks, expected_ranks;  ///< likewise the share in each bin, for each row
  Vector error;                           ///< of each parameter: mean − truth
  Vector truth;                           ///< likewise, less the first fit's
  Vector square_error, square_truth;
  /// For each parameter, square gaps between the means of two chains, and of the halves of one, as
  /// shares of their variance.
  Vector between_chains, between_halves;
  /// For each parameter, how far its spread would fall if the fit were stretched, as a share of
  /// what a normal law's would. Heavy tails lessen that.
  Vector to_variance;
  Vector informative;  ///< for each row, 1 unless a Gaussian gives it no variance

  void operator+=(const Tally& more);
};

/// Ranks the truth in fits of the form of the first. Throws Malformed where they cannot count as
/// evidence, and WrongAnswer.
class FitRanker {
 public:
  FitRanker(const Fit& first, bool only_moments, double tolerance);

  /// `random` breaks ties.
  Tally rank(const Fit& fit, Random& random);

  /// Throws BrokenSubject on repetition that one fit alone could owe to chance.
  void require_variety() const;

  [[nodiscard]] const Matrix& truths() const { return truths_; }  ///< the first few hundred

  const bool is_gaussian;
  Layout layout;
  Features features;

 private:
  [[nodiscard]] Tally empty_tally() const;
  [[nodiscard]] Tally among_chains(const Matrix& truth, const std::vector<Matrix>& chains) const;
  [[nodiscard]] Tally in_gaussian(const Vector& truth, const Fit& fit, Random& random) const;
  void note_repetition(const Vector& truth, const std::vector<Matrix>& chains, const Vector& mean);

  double tolerance_;
  std::optional<Residuals> residuals_;  // for chains, unless `only_moments`
  Rounding rounding_;
  Matrix truths_;
  Index fits_ = 0;
  Index fits_with_copies_ = 0;
  std::unordered_set<std::size_t> replies_;
};

/// The means of a feature's score that the slack allows.
Interval allowed_by_slack(const Feature& feature, const Layout& layout, double slack);

/// The share of a reference chain that tells of the spread, from the mean of that feature in a
/// right fit. A chain that never moves tells nothing, and there the feature is always 1.
inline double mixing(double spread) {
  return std::clamp(1.5 * (1 - spread), 1e-9, 1.0);
}

Finding describe_miscalibration(const FitRanker& ranker, const Tally& sums,
                                const Evidence& evidence);

}  // namespace bayescheck::judging
