#pragma once

// Scores of ranks, which neither heavy tails nor ties can harm. Each row has its rank u in [0, 1],
// and v = 2u − 1. A feature is a function of those with values in [0, 1], and its score is its
// value less the one that right code gives.

#include <bayescheck/check/engine/evidence.hpp>
#include <bayescheck/check/engine/layout.hpp>

namespace bayescheck::judging {

struct Feature {
  /// u and v²; Legendre's P₃(v) and P₄(v); whether u is in the lowest or highest hundredth, or
  /// within 10⁻¹² of either end; and the product of two rows' v, or of their 2∣v∣ − 1.
  enum Kind : std::uint8_t { location, spread, skew, peak, low, high, far, pair, pair_of_sizes };
  Kind kind;
  Part rows;        ///< over which it is averaged; for a pair, the first of the two
  Index other = 0;  ///< and the second

  [[nodiscard]] bool is_pair() const { return kind >= pair; }
};
using Features = std::vector<Feature>;

/// First the location and spread of each row, and of each list and all parameters together. Then,
/// unless `only_moments`, the other kinds for the reported rows. Among many, only neighbours pair.
Features features_of(const Layout& layout, bool only_moments = false);
constexpr Index location_of(Index row) {
  return 2 * row;
}
constexpr Index spread_of(Index row) {
  return 2 * row + 1;
}

/// A row for each feature, from a row for each rank.
Matrix values_of(const Features& features, const Matrix& ranks);

/// Their exact means for continuous laws, where the first rows are normal with these correlations.
Vector normal_means(const Features& features, const Matrix& correlations);

/// For values less those of a reference draw, or with `is_exact` less their normal means.
Scores scores_of(const Features& features, const Layout& layout, bool is_exact);

/// A sentence that names the reported rows of the later suspects, besides those of the first.
std::string other_suspects(const Features& features, const std::vector<Index>& suspects,
                           Index reported);

/// What is ranked is N(shift, scale²), in the sds of the normal law among which it ranks.
struct Misfit {
  double shift = 0;
  double scale = 1;

  /// The one at which those two features have these means.
  static Misfit with_means(double location, double spread);

  [[nodiscard]] double location() const;
  [[nodiscard]] double spread() const;
};

/// The means of a score of location, spread or far, between the two extremes that a slack allows.
Interval allowed_means(Feature::Kind kind, const Misfit& narrowest, const Misfit& widest);

/// How a row answers to errors, as a share of what a normal law's ranks would do.
struct Sensitivity {
  double to_shift = 1;
  double to_variance = 1;  ///< 0 if the ranks cannot tell, as with ties
  double unit = 1;         ///< the variance in which errors count, as a share of the row's
};

/// Measures `to_variance` for each row, from the ranks of some points, and of the same points when
/// they are nearer to the median by `trial_stretch`.
Vector answer_to_stretch(const Matrix& ranks, const Matrix& shrunk_ranks);
inline constexpr double trial_stretch = 1.25;

/// Lets a pass speak of this row; of its variance only if it is a parameter.
void set_effects(Scores& scores, const Layout& layout, Index row,
                 const std::optional<Sensitivity>& sensitivity);

/// For each row, a rising and continuous map to [0, 1]. It goes through some midranks of a pilot,
/// so that neither a tiny move nor a rounded atom is lost or magnified.
class RankMap {
 public:
  RankMap(const Matrix& pilot, double rounding);
  [[nodiscard]] Matrix operator()(Matrix points) const;
  [[nodiscard]] const Sensitivity& sensitivity(Index row) const { return rows_[row].sensitivity; }
  [[nodiscard]] double range(Index row) const { return rows_[row].range; }  ///< of its bulk

 private:
  struct Knots {
    std::vector<double> values, ranks;
    double range = 0;
    Sensitivity sensitivity;
    [[nodiscard]] double operator()(double x) const;
  };
  std::vector<Knots> rows_;
};

}  // namespace bayescheck::judging
