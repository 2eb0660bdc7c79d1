#include <bayescheck/core/decompositions.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>

#include <Eigen/Jacobi>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

void triangularize(Matrix& a, Index rows) {
  for (Index i = 0; i < std::min(rows, a.cols()); ++i) {
    auto below = a.bottomRows(a.rows() - i);
    for (Index j = a.cols() - 1; j > i; --j) {
      if (a(i, j) == 0) continue;
      Eigen::JacobiRotation<double> rotation;
      rotation.makeGivens(a(i, i), a(i, j));
      below.applyOnTheRight(i, j, rotation);
      a(i, j) = 0;
    }
    if (a(i, i) < 0) below.col(i) *= -1;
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
