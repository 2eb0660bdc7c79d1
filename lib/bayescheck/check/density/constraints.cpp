// Linear constraints among the parameters, as in a simplex or a symmetric matrix.

#include "detail/coordinate.hpp"
#include <bayescheck/core/detail/decompositions.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace bayescheck::judging::density {
namespace {

double quantile(Vector values, double share) {
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

// Whether a row less its combination of the others is a constant in every draw, but for rounding.
bool holds_throughout(const Matrix& pilot, Index row, const Vector& factors, double rounding) {
  const Vector rest = pilot.row(row) - factors.transpose() * pilot;
  const Vector sizes =
      pilot.row(row).cwiseAbs() + factors.cwiseAbs().transpose() * pilot.cwiseAbs();
  const double constant = quantile(rest, 0.5);
  return ((rest.array() - constant).abs() <= rounding * (sizes.array() + quantile(sizes, 0.5)))
      .all();
}

// Whether each value of a label goes only with atoms of the other, or only with none.
bool indicates_atoms(const Coordinate& label, const Coordinate& other, const Matrix& pilot) {
  std::map<double, bool> meanings;
  for (const auto& draw : pilot.colwise()) {
    const bool is_atom = other.is_atom(draw[other.row]);
    if (meanings.try_emplace(draw[label.row], is_atom).first->second != is_atom) return false;
  }
  return 10 * std::ssize(meanings) < pilot.cols();
}

}  // namespace

std::vector<Coordinate> free_coordinates(const Matrix& pilot, bool has_floats, Random& random) {
  const double rounding = has_floats ? 1e-5 : 1e-11;
  const Index n = pilot.rows();
  // Below a row of ones, with the rows and then the columns scaled, so that no outlier dominates.
  const Vector scales = Vector::NullaryExpr(n, [&](Index i) {
    const double usual = quantile(pilot.row(i).cwiseAbs(), 0.99);
    return usual > 1e-300 ? usual : 1;
  });
  Matrix scaled = Matrix::Ones(1 + n, pilot.cols());
  scaled.bottomRows(n) = scales.cwiseInverse().asDiagonal() * pilot;
  for (auto draw : scaled.colwise()) draw /= draw.cwiseAbs().maxCoeff();

  const Matrix lower = triangular_factor(scaled);
  std::vector<Index> order(1 + n);
  std::iota(order.begin(), order.end(), 0);
  const Index tied = std::ssize(std::ranges::stable_partition(
      order, [&](Index i) { return lower(i, i) > rounding * lower.row(i).norm(); }));
  const Index basis = 1 + n - tied;
  const Matrix sorted = tied > 0 ? triangular_factor(lower(order, Eigen::seq(0, n))) : lower;

  std::vector<std::vector<Coordinate::Follower>> followers(n);
  std::vector<bool> is_free(n, true);
  for (Index t = basis; t <= n; ++t) {
    const Index row = order[t] - 1;
    const Vector weights = sorted.topLeftCorner(basis, basis)
                               .transpose()
                               .triangularView<Eigen::Upper>()
                               .solve(Vector(sorted.row(t).head(basis)));
    Vector factors = Vector::Zero(n);
    for (Index k = 1; k < basis; ++k) {
      if (std::abs(weights[k]) < 10 * rounding) continue;
      const double factor = weights[k] * scales[row] / scales[order[k] - 1];
      const bool is_whole =
          std::abs(factor - std::round(factor)) < 10 * rounding * std::abs(factor);
      factors[order[k] - 1] = is_whole ? std::round(factor) : factor;
    }
    is_free[row] = !holds_throughout(pilot, row, factors, rounding);
    const Interval range{pilot.row(row).minCoeff(), pilot.row(row).maxCoeff()};
    for (Index i = 0; i < n && !is_free[row]; ++i) {
      if (factors[i] != 0) followers[i].push_back({row, factors[i], range});
    }
  }
  std::vector<Coordinate> coordinates;
  for (Index i = 0; i < n; ++i) {
    if (!is_free[i]) continue;
    coordinates.emplace_back(i, pilot.row(i), has_floats, random).followers = followers[i];
  }
  for (Coordinate& c : coordinates) {
    c.is_indicator = c.is_discrete() && std::ranges::any_of(coordinates, [&](const auto& other) {
                       return other.has_atoms() && indicates_atoms(c, other, pilot);
                     });
  }
  return coordinates;
}

}  // namespace bayescheck::judging::density
