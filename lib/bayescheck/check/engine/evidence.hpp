#pragma once

// The one statistical test. A judge defines bounded scores whose means are 0 for right code, and
// this bets against that. A failure is a score that is off. A pass excludes the errors that the
// scores would have shown, and nothing else.

#include <bayescheck/check/engine/outcome.hpp>
#include <bayescheck/stats/betting.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

namespace bayescheck::judging {

/// An error of which a pass speaks: a shift in sds, or a change in a variance as a share of it.
enum class Error : std::uint8_t { shift, variance, all_variances };

struct Score {
  std::string name;        ///< what it looks at, in the user's words
  Interval range{-1, 1};   ///< of its values
  Interval allowed{0, 0};  ///< the means that right code may give it
  double weight = 1;       ///< its share of the first wealth, in proportion
  int tier = 0;            ///< of the scores that are off, the lowest tier describes the failure
  Error error = Error::shift;
  /// How far from 0 an error of some size would move its mean. Without it, a pass claims nothing.
  std::function<double(double)> effect = nullptr;
};
using Scores = std::vector<Score>;

class Evidence {
 public:
  /// The scores must outlive it. Only their effects may change.
  Evidence(const Scores& scores, double level);

  /// A row for each score, and a column for each independent replicate.
  void add(const Matrix& values);

  [[nodiscard]] bool shows_a_fault() const { return !test_.result(level_).passed(); }
  [[nodiscard]] bool is_suspicious() const;  ///< more replicates may well show one

  /// The scores that are clearly off, by their tiers and then from the furthest. Never none.
  [[nodiscard]] std::vector<Index> suspects() const;

  /// Whether an error of this size would have shown in that score.
  [[nodiscard]] bool excludes(Index score, double size) const;
  [[nodiscard]] Excluded excluded() const;
  [[nodiscard]] double detectable(Index score) const;  ///< the least mean that would have

  /// Why these are no pass, if they nearly show a fault or cannot exclude such a shift. It counts
  /// in the experiment's units, of which there have been so many.
  [[nodiscard]] std::optional<Undecided> shortfall(double shift, Index units,
                                                   const std::string& noun) const;

  [[nodiscard]] const std::string& name(Index score) const { return scores_[score].name; }
  [[nodiscard]] const BettingTest& test() const { return test_; }
  [[nodiscard]] const Curve& curve() const { return curve_; }  ///< log₁₀ of the wealth so far

 private:
  [[nodiscard]] bool is_off(Index score, double level) const;

  const Scores& scores_;
  double level_;
  Vector least_, greatest_;
  BettingTest test_;
  Curve curve_{{0, 0}};
};

}  // namespace bayescheck::judging
