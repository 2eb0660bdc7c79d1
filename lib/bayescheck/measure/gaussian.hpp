#pragma once

#include <bayescheck/core/random.hpp>
#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// N(m, C), held as m and a factor A with C = AAᵀ. C may be singular.
class Gaussian {
 public:
  Gaussian(Vector mean, const Matrix& covariance);
  Gaussian(double mean, double variance);

  /// The law of mean + factor·z for standard normal z. The factor has any number of columns.
  static Gaussian from_factor(Vector mean, Matrix factor);

  [[nodiscard]] Index dimension() const { return mean_.size(); }
  [[nodiscard]] const Vector& mean() const { return mean_; }
  [[nodiscard]] const Matrix& factor() const { return factor_; }
  [[nodiscard]] Matrix covariance() const;

  [[nodiscard]] Vector sample(Random& random) const;

  /// L⁻¹(x − m) for each column x, where L is the Cholesky factor. C must not be singular.
  [[nodiscard]] Matrix whiten(const Matrix& points) const;

  /// C must not be singular.
  [[nodiscard]] double log_density(const Vector& x) const;

 private:
  Gaussian() = default;

  Vector mean_;
  Matrix factor_;
};

/// The log-density of N(0, LLᵀ) at L·white, for a triangular L.
double whitened_log_density(const Vector& white, const Eigen::Ref<const Matrix>& lower);

}  // namespace bayescheck
