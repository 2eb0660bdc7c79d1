#pragma once

#include <bayescheck/core/random.hpp>
#include <bayescheck/core/types.hpp>

#include <vector>

namespace bayescheck {

/// N(m, C), held as m and a factor A with C = AAᵀ. C may be singular. A diagonal C takes only
/// linear time and memory, except in `factor` and `covariance`.
class Gaussian {
 public:
  /// N(m, C), and N(m, s²) on ℝ. These and the three below throw unless the sizes agree, all is
  /// finite, and C is symmetric and positive semidefinite.
  Gaussian(Vector mean, const Matrix& covariance);
  Gaussian(double mean, double variance);

  /// The law of mean + factor·z for standard normal z. The factor has any number of columns.
  static Gaussian from_factor(Vector mean, Matrix factor);

  /// Independent components, such as the coefficients of a Karhunen–Loève expansion.
  static Gaussian from_spectrum(Vector mean, const Vector& variances);
  static Gaussian standard(Index dimension);  ///< N(0, I)

  [[nodiscard]] Index dimension() const { return mean_.size(); }  ///< the size of m
  [[nodiscard]] const Vector& mean() const { return mean_; }      ///< m
  [[nodiscard]] Matrix factor() const;                            ///< A
  [[nodiscard]] Matrix covariance() const;                        ///< C
  [[nodiscard]] Vector variances() const;                         ///< the diagonal of C

  /// N(mean, scale²·C), and the law of some components. They throw on a wrong size or index.
  [[nodiscard]] Gaussian recentred(Vector mean, double scale = 1) const;
  [[nodiscard]] Gaussian marginal(const std::vector<Index>& components) const;

  [[nodiscard]] Vector sample(Random& random) const;               ///< one draw
  [[nodiscard]] Matrix sample(Random& random, Index count) const;  ///< one in each column

  /// L⁻¹(x − m) for each column x, where L is the Cholesky factor. Throws if C is singular.
  [[nodiscard]] Matrix whiten(const Matrix& points) const;

  /// Standard normal coordinates, one for each direction of positive variance. `whiten` ignores the
  /// other directions, and `colour` is its inverse on the support.
  struct Coordinates {
    std::function<Vector(const Vector&)> whiten;
    std::function<Vector(const Vector&)> colour;
  };
  [[nodiscard]] Coordinates coordinates() const;  ///< C may be singular

  /// At x. Throws if C is singular, or x has another size.
  [[nodiscard]] double log_density(const Vector& x) const;

 private:
  Gaussian(Vector mean, Matrix factor, bool diagonal);

  Vector mean_;
  bool diagonal_ = false;
  Matrix factor_;  // one column of standard deviations if diagonal
};

}  // namespace bayescheck
