#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// output = matrix·x + N(0, noise). It is (F, Q) for dynamics and (H, R) for an observation.
/// The noise may be singular, and is factored once.
class LinearModel {
 public:
  LinearModel(Matrix matrix, const Matrix& noise);
  LinearModel(double coefficient, double noise_variance);

  [[nodiscard]] const Matrix& matrix() const { return matrix_; }
  [[nodiscard]] const Matrix& noise_factor() const { return noise_factor_; }

 private:
  Matrix matrix_;
  Matrix noise_factor_;
};

}  // namespace bayescheck
