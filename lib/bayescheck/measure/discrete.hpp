#pragma once

#include <bayescheck/core/types.hpp>

#include <string>

namespace bayescheck {

/// The probability measure Σ wᵢ·δ(xᵢ) on ℝᵈ. Atoms may repeat, and weights may be zero.
class DiscreteMeasure {
 public:
  /// One point in each column. The weights are divided by their sum.
  DiscreteMeasure(Matrix points, Vector weights);

  static DiscreteMeasure on_line(const Vector& points, Vector weights);

  [[nodiscard]] Index dimension() const { return points_.rows(); }
  [[nodiscard]] Index size() const { return points_.cols(); }
  [[nodiscard]] const Matrix& points() const { return points_; }
  [[nodiscard]] const Vector& weights() const { return weights_; }

 private:
  Matrix points_;
  Vector weights_;
};

std::string to_text(const DiscreteMeasure& measure);

}  // namespace bayescheck
