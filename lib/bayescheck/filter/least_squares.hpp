#pragma once

#include <bayescheck/filter/model.hpp>

#include <optional>

namespace bayescheck {

/// Recursive least squares in square-root information form. It starts with no prior, and holds a
/// triangular L with LLᵀ = [A b]ᵀ[A b] for all whitened rows Ax ≈ b so far.
class RecursiveLeastSquares {
 public:
  explicit RecursiveLeastSquares(Index unknowns);

  /// y = Hx + N(0, R), where R is not singular.
  void add(const LinearModel& observation, const Vector& y);

  /// An earlier estimate with its covariance, which stands for all the data behind it.
  void add(const Gaussian& prior);

  /// The solution and its covariance, or nothing while the data do not yet determine x.
  [[nodiscard]] std::optional<Gaussian> estimate() const;

 private:
  Matrix lower_;
  Index rows_ = 0;
};

}  // namespace bayescheck
