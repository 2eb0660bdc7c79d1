#pragma once

#include <bayescheck/core/random.hpp>
#include <bayescheck/core/types.hpp>

#include <vector>

namespace bayescheck {

/// N(m, C), held as m and a factor A with C = AAᵀ. C may be singular. A diagonal C takes only
/// linear time and memory, except in `factor` and `covariance`.
class Gaussian {
 public:
  Gaussian(Vector mean, const Matrix& covariance);
  Gaussian(double mean, double variance);

  /// The law of mean + factor·z for standard normal z. The factor has any number of columns.
  static Gaussian from_factor(Vector mean, Matrix factor);

  /// Independent components, such as the coefficients of a Karhunen–Loève expansion.
  static Gaussian from_spectrum(Vector mean, const Vector& variances);
  static Gaussian standard(Index dimension);

  [[nodiscard]] Index dimension() const { return mean_.size(); }
  [[nodiscard]] const Vector& mean() const { return mean_; }
  [[nodiscard]] Matrix factor() const;
  [[nodiscard]] Matrix covariance() const;
  [[nodiscard]] Vector variances() const;

  /// N(mean, scale²·C).
  [[nodiscard]] Gaussian recentred(Vector mean, double scale = 1) const;
  [[nodiscard]] Gaussian marginal(const std::vector<Index>& components) const;

  [[nodiscard]] Vector sample(Random& random) const;
  [[nodiscard]] Matrix sample(Random& random, Index count) const;  ///< one in each column

  /// L⁻¹(x − m) for each column x, where L is the Cholesky factor. C must not be singular.
  [[nodiscard]] Matrix whiten(const Matrix& points) const;

  /// Standard normal coordinates, one for each direction of positive variance. `whiten` ignores the
  /// other directions, and `colour` is its inverse on the support.
  struct Coordinates {
    std::function<Vector(const Vector&)> whiten;
    std::function<Vector(const Vector&)> colour;
  };
  [[nodiscard]] Coordinates coordinates() const;

  /// C must not be singular.
  [[nodiscard]] double log_density(const Vector& x) const;

 private:
  Gaussian() = default;

  Vector mean_;
  bool diagonal_ = false;
  Matrix factor_;  // one column of standard deviations if diagonal
};

}  // namespace bayescheck
