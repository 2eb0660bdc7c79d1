#pragma once

#include <bayescheck/filter/model.hpp>

#include <optional>

namespace bayescheck {

/// Recursive least squares in square-root information form. It starts with no prior, and holds a
/// triangular L with LLᵀ = [A b]ᵀ[A b] for all whitened rows Ax ≈ b so far.
class RecursiveLeastSquares {
 public:
  explicit RecursiveLeastSquares(Index unknowns);  ///< throws unless there is one or more

  /// Takes in y = Hx + N(0, R). Throws if R is singular, or the sizes disagree.
  void add(const LinearModel& observation, const Vector& y);

  /// An earlier estimate and its covariance, in place of the data behind it. Throws likewise.
  void add(const Gaussian& prior);

  /// The solution and its covariance, or nothing while the data do not yet determine x.
  [[nodiscard]] std::optional<Gaussian> estimate() const;

 private:
  Matrix lower_;
  Index rows_ = 0;
};

}  // namespace bayescheck
