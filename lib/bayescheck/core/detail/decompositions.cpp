#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/core/detail/tile.hpp>
#include <bayescheck/core/text.hpp>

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

struct RowSize {
  double largest;
  double sum_of_squares;
};

// Of row i's entries on the diagonal and from the column `first` on.
RowSize row_size(const Eigen::Ref<Matrix>& a, Index i, Index first) {
  RowSize size{std::abs(a(i, i)), square(a(i, i))};
  for (Index j = first; j < a.cols(); ++j) {
    size = {std::max(size.largest, std::abs(a(i, j))), size.sum_of_squares + square(a(i, j))};
  }
  return size;
}

// Householder's reflection takes those entries r, with the pivot r₀ and the length σ, to
// (σ, 0, …, 0). A lower row x then has x₀ ← x·r/σ and xⱼ ← xⱼ − rⱼ·(x·r ± σx₀)/(σ² + σ|r₀|), with
// the sign of r₀.
void reflect(Eigen::Ref<Matrix>& a, Index i, Index first) {
  RowSize size = row_size(a, i, first);
  double unit = 1;
  if (size.largest < 1e-50 || size.largest > 1e50) [[unlikely]] {
    if (size.largest == 0) return;
    unit = std::ldexp(1, std::clamp(std::ilogb(size.largest), -1000, 1000));
    for (Index j = i; j < a.cols(); ++j) a(i, j) /= unit;
    size = row_size(a, i, first);
  }
  // Under a small pivot, xⱼ would cancel.
  if (4 * std::abs(a(i, i)) < size.largest) {
    Index j = first;
    while (std::abs(a(i, j)) < size.largest) ++j;
    std::swap_ranges(&a(0, i), &a(0, i) + a.rows(), &a(0, j));
  }
  const double pivot = a(i, i);
  const double length = std::sqrt(size.sum_of_squares);
  const double weight = -1 / (size.sum_of_squares + length * std::abs(pivot));
  // The top tile may hold row i too, but reads each rⱼ before it overwrites it.
  in_tiles(i + 1, a.rows(), [&](const auto tile, Index row) {
    const auto x = [&](Index j) { return tile.load(&a(row, j)); };
    auto dots = pivot * x(i);
    for (Index j = first; j < a.cols(); ++j) dots = dots + a(i, j) * x(j);
    const auto step = weight * (dots + std::copysign(length, pivot) * x(i));
    for (Index j = first; j < a.cols(); ++j) (x(j) + a(i, j) * step).store(&a(row, j));
    (1 / length * dots).store(&a(row, i));
  });
  a(i, i) = length * unit;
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

BAYESCHECK_VECTORIZE void triangularize(Eigen::Ref<Matrix> a, Index rows) {
  rows = std::min(rows, a.cols());
  for (Index i = 0; i < rows; ++i) {
    Index first = i + 1;
    while (first < a.cols() && a(i, first) == 0) ++first;
    reflect(a, i, first);
  }
  for (Index i = 0; i < rows; ++i) {
    for (Index j = i + 1; j < rows; ++j) a(i, j) = 0;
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

}  // namespace bayescheck
