#include <bayescheck/core/decompositions.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/core/vectorize.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

// A covariance that a caller computed carries its rounding: this much, in units of correlation.
constexpr double forgiven_rounding = 1e-10;

Matrix correlation(const Matrix& covariance, const Vector& sd, const Require& require,
                   std::string_view name) {
  Matrix result = Matrix::Zero(sd.size(), sd.size());
  for (Index j = 0; j < sd.size(); ++j) {
    for (Index i = j; i < sd.size(); ++i) {
      const double limit = sd[i] * sd[j];
      const double entry = covariance(i, j);
      if (std::abs(entry - covariance(j, i)) > forgiven_rounding * limit) {
        require.fail(fmt::format("{0} must be symmetric, but {0}[{1}, {2}] is {3} and "
                                 "{0}[{2}, {1}] is {4}",
                                 name, i, j, to_text(entry), to_text(covariance(j, i))));
      }
      if (std::abs(entry) > (1 + forgiven_rounding) * limit) {
        require.fail(fmt::format("{0} must be positive semidefinite, but {0}[{1}, {2}] is {3}, "
                                 "beyond the product {4} of the two standard deviations",
                                 name, i, j, to_text(entry), to_text(limit)));
      }
      if (limit > 0) result(i, j) = result(j, i) = entry / limit;
    }
  }
  return result;
}

}  // namespace

Matrix covariance_factor(const Matrix& covariance, const Require& require, std::string_view name) {
  const Index n = covariance.rows();
  require.some(fmt::format("the number of rows of {}", name), n);
  require.size(fmt::format("the number of columns of {}", name), covariance.cols(), n);
  require.finite(name, covariance);
  require.non_negative(fmt::format("the diagonal of {}", name), covariance.diagonal());

  const Vector sd = covariance.diagonal().cwiseSqrt();
  const auto [eigenvalues, eigenvectors] =
      symmetric_eigensystem(correlation(covariance, sd, require, name));
  const double largest = eigenvalues[n - 1];
  if (eigenvalues[0] < -forgiven_rounding * largest) {
    require.fail(fmt::format("{} must be positive semidefinite, but its correlation matrix has "
                             "the eigenvalue {}",
                             name, to_text(eigenvalues[0], 6)));
  }
  const Index rank = (eigenvalues.array() > 2 * static_cast<double>(n) * epsilon * largest).count();
  return sd.asDiagonal() * eigenvectors.rightCols(rank) *
         eigenvalues.tail(rank).cwiseSqrt().asDiagonal();
}

// The rotations of one row a against its pivot a₀ have rⱼ² = a₀² + … + aⱼ², so none waits for
// another. On a lower row x they give xⱼ ← (rⱼ₋₁²·xⱼ − aⱼ·tⱼ₋₁)/(rⱼ₋₁·rⱼ), with tⱼ = a₀x₀ + … +
// aⱼxⱼ.
BAYESCHECK_VECTORIZE void triangularize(Matrix& a, Index rows) {
  constexpr double negligible = 1e-150;
  for (Index i = 0; i < std::min(rows, a.cols()); ++i) {
    double largest = 0;
    for (Index j = i; j < a.cols(); ++j) largest = std::max(largest, std::abs(a(i, j)));
    if (largest == 0) continue;
    // A dominant pivot becomes exactly 1. The rounding of its square would be the same at every
    // step of a filter, and add up.
    const double unit = std::max(largest, 1e-300);
    const double scale = 1 / unit;
    const Index below = a.rows() - i - 1;
    double* const t = &a(i, i) + 1;

    // The pivot must not vanish, or the first rotation would be undefined.
    for (Index j = a.cols() - 1; !(std::abs(scale * a(i, i)) > negligible) && j > i; --j) {
      if (std::abs(scale * a(i, j)) > negligible) a.col(i).swap(a.col(j));
    }
    const double pivot = a(i, i) / unit;
#pragma omp simd
    for (Index k = 0; k < below; ++k) t[k] *= pivot;
    double sum = square(pivot);
    double root = std::abs(pivot);
    for (Index j = a.cols() - 1; j > i; --j) {
      const double entry = scale * std::exchange(a(i, j), 0);
      if (entry == 0) continue;
      const double next_sum = sum + square(entry);
      const double next_root = std::sqrt(next_sum);
      const double reciprocal = 1 / (root * next_root);
      const double keep = sum * reciprocal;
      const double mix = entry * reciprocal;
      double* const x = &a(i, j) + 1;
#pragma omp simd
      for (Index k = 0; k < below; ++k) {
        const double old = x[k];
        x[k] = keep * old - mix * t[k];
        t[k] += entry * old;
      }
      sum = next_sum;
      root = next_root;
    }
    const double reciprocal = 1 / root;
#pragma omp simd
    for (Index k = 0; k < below; ++k) t[k] *= reciprocal;
    a(i, i) = root * unit;
  }
}

Matrix triangular_factor(const Matrix& a) {
  Matrix lower = Matrix::Zero(a.rows(), std::max(a.rows(), a.cols()));
  lower.leftCols(a.cols()) = a;
  triangularize(lower, a.rows());
  lower.conservativeResize(Eigen::NoChange, a.rows());
  return lower;
}

Index independent_rows(const Eigen::Ref<const Matrix>& lower, Index updates) {
  const double resolution = 8 * static_cast<double>(lower.rows() + updates) * epsilon;
  Index i = 0;
  while (i < lower.rows() && lower(i, i) > resolution * lower.row(i).cwiseAbs().maxCoeff()) ++i;
  return i;
}

Matrix polar_factor(const Matrix& a) {
  const Svd svd = thin_svd(a);
  return svd.u * svd.v.transpose();
}

double spectral_norm(const Matrix& a) {
  return a.size() == 0 ? 0 : thin_svd(a).values[0];
}

}  // namespace bayescheck
