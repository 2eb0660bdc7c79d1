#pragma once

// Two samples have one law only if every feature of their ranks has one mean in both. They come in
// pairs: `starts` is the reference and `ends` is judged. The two of a pair may depend on each other
// in any way, and the closer they are, the less their difference scatters.

#include <bayescheck/check/engine/movement.hpp>
#include <bayescheck/check/engine/ranks.hpp>
#include <bayescheck/check/engine/residuals.hpp>
#include <bayescheck/check/engine/rounding.hpp>

namespace bayescheck::judging {

class TwoSamples {
 public:
  static constexpr Index pilot_size = 160;
  static constexpr Index numbers_kept = 4'000'000;

  explicit TwoSamples(Layout layout);

  /// Fixes the ranks. Unless this is called, the starts of the first pairs are the pilot.
  void set_pilot(Matrix pilot);

  /// The values of the scores, for finite pairs. There are none while the pilot lasts.
  Matrix score(Transitions pairs);
  [[nodiscard]] Scores scores() const { return scores_of(features_, layout_, false); }

  /// Lets a pass speak of each row that varies: in its own sds, or in those of its jumps.
  void set_effects(Scores& scores, bool in_jumps = false) const;

  /// From the pairs that were kept, or from these.
  [[nodiscard]] Finding describe(const Evidence& evidence) const {
    return describe(evidence, kept_);
  }
  [[nodiscard]] Finding describe(const Evidence& evidence, const Transitions& pairs) const;

  /// Ends that are too few to fail, but lie far beyond anything in a reference with light tails.
  [[nodiscard]] std::optional<Undecided> wild_ends() const;

  [[nodiscard]] Transitions ranks(const Transitions& pairs) const;  ///< of the reported rows
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Transitions& kept() const { return kept_; }  ///< the first pairs
  [[nodiscard]] const Movement& movement() const { return movement_; }

 private:
  void choose_pairs();

  Layout layout_;
  Residuals residuals_;
  Features features_;  // the last two look at whichever pairs of rows have differed most
  Rounding rounding_;
  std::optional<RankMap> rank_;
  Transitions kept_;
  Index chosen_at_ = 0;
  Movement movement_;
};

/// The mean, variance, quantile or correlation behind the first suspect that is a feature. If none
/// is, it gives the mean of the first score that is off.
Finding describe_difference(const Transitions& pairs, Index reported, const Features& features,
                            const Evidence& evidence);

/// The quantile at which two samples of one size differ most.
Finding quantile_gap(Vector observed, Vector reference, const std::string& name);

/// Antisymmetric functions of the ranks of a start and its end, whose means are 0 if the kernel is
/// reversible: one for each row, and one for each row with each of the next 15.
Scores reversal_scores(const Layout& layout);
Matrix reversal_values(const Transitions& ranks);

inline Matrix stacked(const Matrix& top, const Matrix& bottom) {
  Matrix both(top.rows() + bottom.rows(), top.cols());
  both << top, bottom;
  return both;
}

}  // namespace bayescheck::judging
