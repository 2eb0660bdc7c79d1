#pragma once

// The little linear algebra that the reference filter needs, in numbers of any precision.

#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/decompositions.hpp>

#include <cmath>
#include <vector>

namespace bayescheck::reference {

using std::abs;
using std::sqrt;

/// A matrix by columns. Eigen's own does not take Boost's numbers.
template <typename T>
struct Grid {
  Index rows = 0, cols = 0;
  std::vector<T> cells{};

  void set_zero(Index new_rows, Index new_cols) {
    cells.clear();
    cells.resize((rows = new_rows) * (cols = new_cols));
  }
  T& operator()(Index i, Index j) { return cells[i + j * rows]; }
  const T& operator()(Index i, Index j) const { return cells[i + j * rows]; }

  template <typename Other>
  [[nodiscard]] Grid<Other> cast() const {
    Grid<Other> result{rows, cols};
    result.cells.reserve(cells.size());
    for (const T& x : cells) result.cells.push_back(static_cast<Other>(x));
    return result;
  }
};

inline Grid<double> to_grid(const Matrix& a) {
  return {a.rows(), a.cols(), {a.data(), a.data() + a.size()}};
}

inline auto view(const Grid<double>& a) {
  return Matrix::Map(a.cells.data(), a.rows, a.cols);
}

/// A block's top left corner.
template <typename T>
struct Corner {
  T& grid;
  Index row = 0, col = 0;
};

template <typename From, typename To>
void copy(Index rows, Index cols, const Corner<From>& from, const Corner<To>& to) {
  for (Index j = 0; j < cols; ++j) {
    auto* target = &to.grid(to.row, to.col + j);
    const auto* source = &from.grid(from.row, from.col + j);
    for (Index i = 0; i < rows; ++i) target[i] = source[i];
  }
}

/// Puts a·b in the top right corner of `result`, where there are zeros.
template <typename T>
void put_product(const Grid<T>& a, const Grid<T>& b, Grid<T>& result) {
  if constexpr (std::is_same_v<T, double>) {
    multiply(
        view(a), view(b),
        Matrix::Map(result.cells.data(), result.rows, result.cols).topRightCorner(a.rows, b.cols));
  } else {
    for (Index k = 0; k < a.cols; ++k) {
      for (Index i = 0; i < a.rows; ++i) {
        for (Index j = 0; j < b.cols && a(i, k) != 0; ++j) {
          result(i, result.cols - b.cols + j) += a(i, k) * b(k, j);
        }
      }
    }
  }
}

/// As `triangularize` does, on the first `cols` columns.
template <typename T>
void reflect_rows(Grid<T>& a, Index rows, Index cols) {
  if constexpr (std::is_same_v<T, double>) {
    triangularize(Matrix::Map(a.cells.data(), a.rows, cols), rows);
  } else {
    for (Index i = 0; i < rows; ++i) {
      T length = 0;
      for (Index j = i; j < cols; ++j) length += a(i, j) * a(i, j);
      if (length == 0) continue;
      length = a(i, i) < 0 ? -sqrt(length) : sqrt(length);
      a(i, i) += length;  // the row is now the mirror's normal
      const T weight = 1 / (length * a(i, i));
      for (Index below = i + 1; below < a.rows; ++below) {
        T share = 0;
        for (Index j = i; j < cols; ++j) share += a(i, j) * a(below, j);
        share *= weight;
        for (Index j = i; j < cols; ++j) a(below, j) -= share * a(i, j);
        if (length > 0) a(below, i) = -a(below, i);
      }
      for (Index j = i; j < cols; ++j) a(i, j) = j == i ? abs(length) : T(0);
    }
  }
}

template <typename T>
struct Root {
  Grid<T> factor;  ///< square
  T remainder;     ///< the most that it leaves of the covariance, in units of correlation
  bool singular;
};

/// Cholesky's factor of C + inflation·diag(C), with pivoting. It stops where what is left is zero,
/// or is indefinite, as the rounding of a singular matrix may make it.
template <typename T>
Root<T> cholesky(const Matrix& covariance, const T& inflation) {
  const Index n = covariance.rows();
  const T resolution = 1000 * n * std::numeric_limits<T>::epsilon();
  Grid<T> rest = to_grid(covariance).cast<T>();
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < i; ++j) rest(i, j) = rest(j, i) = (rest(i, j) + rest(j, i)) / 2;
    rest(i, i) *= 1 + inflation;
  }
  const Vector scale =
      (covariance.diagonal().array() > 0).select(covariance.diagonal().cwiseSqrt(), 1);
  const auto share = [&](Index i, Index j) { return T(rest(i, j) / scale[i] / scale[j]); };
  Root<T> root{{}, 0, false};
  root.factor.set_zero(n, n);
  for (Index k = 0; k < n; ++k) {
    Index p = 0;
    for (Index i = 0; i < n; ++i) p = share(i, i) > share(p, p) ? i : p;
    for (Index i = 0; i < n; ++i) {
      root.singular |= share(p, p) < resolution || abs(share(i, p)) > 2 * share(p, p);
    }
    if (root.singular) break;
    const T pivot = sqrt(rest(p, p));
    for (Index i = 0; i < n; ++i) root.factor(i, k) = rest(i, p) / pivot;
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < n && root.factor(j, k) != 0; ++i) {
        rest(i, j) =
            i == p || j == p ? T(0) : T(rest(i, j) - root.factor(i, k) * root.factor(j, k));
      }
    }
  }
  for (Index j = 0; j < n && root.singular; ++j) {
    for (Index i = 0; i < n; ++i) {
      root.remainder = std::max({root.remainder, resolution, T(abs(share(i, j)))});
    }
  }
  return root;
}

}  // namespace bayescheck::reference
