#pragma once

#include <bayescheck/core/detail/require.hpp>

namespace bayescheck {

/// A factor A with AAᵀ = covariance and one column for each direction of positive variance.
/// Symmetry and rank are judged on the correlation matrix, so units do not matter.
/// A matrix that is not symmetric and positive semidefinite fails `require` under `name`.
Matrix covariance_factor(const Matrix& covariance, const Require& require, std::string_view name);

/// Reflects the columns of A, which keeps AAᵀ, until its first `rows` rows are [L 0], for a lower
/// triangular L with a non-negative diagonal. The block that stands for that 0 is left unspecified.
/// Pivoting keeps small entries accurate beside large ones.
void triangularize(Eigen::Ref<Matrix> a, Index rows);

/// The square, lower triangular L with LLᵀ = AAᵀ.
Matrix triangular_factor(const Matrix& a);

/// The first row of a triangular factor that rounding cannot tell from a combination of the rows
/// above it, or L.rows() if there is none. Each of the factor's `updates` has added to its
/// rounding.
Index independent_rows(const Eigen::Ref<const Matrix>& lower, Index updates = 0);

}  // namespace bayescheck
