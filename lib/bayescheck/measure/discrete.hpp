#pragma once

#include <bayescheck/core/types.hpp>

#include <string>
#include <vector>

namespace bayescheck {

/// The probability measure Σ wᵢ·δ(xᵢ) on ℝᵈ. Atoms may repeat, and weights may be zero.
class DiscreteMeasure {
 public:
  /// One point in each column. The weights are divided by their sum. Throws unless there is a
  /// point, all is finite, and each has one weight of 0 or more, not all 0.
  DiscreteMeasure(Matrix points, Vector weights);

  /// With equal weights.
  explicit DiscreteMeasure(const Matrix& points);

  /// The same, for numbers on ℝ.
  static DiscreteMeasure on_line(const Vector& points, Vector weights);

  [[nodiscard]] Index dimension() const { return points_.rows(); }  ///< d
  [[nodiscard]] Index size() const { return points_.cols(); }       ///< the number of atoms
  [[nodiscard]] const Matrix& points() const { return points_; }    ///< one in each column
  [[nodiscard]] const Vector& weights() const { return weights_; }  ///< they sum to 1

  /// The weights before the division, which rounds. Counts such as 1, 2 and 3 stay exact here.
  [[nodiscard]] const Vector& given_weights() const { return given_weights_; }

  /// The indices of the atoms with a positive weight.
  [[nodiscard]] std::vector<Index> support() const;

 private:
  Matrix points_;
  Vector given_weights_;
  Vector weights_;
};

/// Its points and weights, with all their digits.
std::string to_text(const DiscreteMeasure& measure);

}  // namespace bayescheck
