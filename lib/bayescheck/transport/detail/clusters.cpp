#include <bayescheck/transport/detail/clusters.hpp>

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

namespace bayescheck::exact {
namespace {

void sort_as_tree(const Matrix& points, std::span<Index> atoms) {
  if (atoms.size() < 2) return;
  Index widest = 0;
  double widest_spread = -1;
  for (Index k = 0; k < points.rows(); ++k) {
    const auto [low, high] = std::ranges::minmax(atoms, {}, [&](Index i) { return points(k, i); });
    const double spread = points(k, high) - points(k, low);
    if (spread <= widest_spread) continue;
    widest_spread = spread;
    widest = k;
  }
  const std::size_t half = atoms.size() / 2;
  std::ranges::nth_element(atoms, atoms.begin() + static_cast<Index>(half), {},
                           [&](Index i) { return points(widest, i); });
  sort_as_tree(points, atoms.first(half));
  sort_as_tree(points, atoms.subspan(half));
}

void append_bounds(std::vector<int>& bounds, int first, int last, int depth) {
  if (depth == 0 || last - first == 1) return bounds.push_back(last);
  append_bounds(bounds, first, std::midpoint(first, last), depth - 1);
  append_bounds(bounds, std::midpoint(first, last), last, depth - 1);
}

}  // namespace

std::vector<int> halve(int first, int last, int depth) {
  std::vector<int> bounds{first};
  append_bounds(bounds, first, last, depth);
  return bounds;
}

ClusterTree::ClusterTree(const DiscreteMeasure& measure, double scale) : atoms_(measure.support()) {
  sort_as_tree(measure.points(), atoms_);
  points_ = scale * measure.points()(Eigen::indexing::all, atoms_);
  weights_ = measure.weights()(atoms_);
}

int ClusterTree::depth() const {
  return static_cast<int>(std::bit_width(atoms_.size() - 1));
}

Clusters ClusterTree::level(int depth) const {
  std::vector<int> bounds = halve(0, static_cast<int>(atoms_.size()), depth);
  Matrix centres = Matrix::Zero(points_.rows(), std::ssize(bounds) - 1);
  for (Index i = 0; i < centres.cols(); ++i) {
    // A running mean is exact for one atom, and for many at one place.
    double mass = 0;
    for (int atom = bounds[i]; atom < bounds[i + 1]; ++atom) {
      mass += weights_[atom];
      centres.col(i) += weights_[atom] / mass * (points_.col(atom) - centres.col(i));
    }
  }
  return {.bounds = std::move(bounds), .centres = std::move(centres)};
}

}  // namespace bayescheck::exact
