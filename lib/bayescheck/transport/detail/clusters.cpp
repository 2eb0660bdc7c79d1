#include <bayescheck/transport/detail/clusters.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>

namespace bayescheck::exact {
namespace {

void sort_as_tree(const Matrix& points, std::span<Index> atoms, Vector& low, Vector& high) {
  if (std::ssize(atoms) < 3 + points.rows() / 128) return;  // or it costs more than it saves
  // The widest coordinate is chosen by a sample, which is small if they are many.
  const std::size_t stride = 1 + atoms.size() / (8 + 256 / points.rows());
  low = high = points.col(atoms[0]);
  for (std::size_t i = stride; i < atoms.size(); i += stride) {
    low = low.cwiseMin(points.col(atoms[i]));
    high = high.cwiseMax(points.col(atoms[i]));
  }
  Index widest = 0;
  (high - low).maxCoeff(&widest);
  const std::size_t half = atoms.size() / 2;
  std::ranges::nth_element(atoms, atoms.begin() + static_cast<Index>(half), {},
                           [&](Index i) { return points(widest, i); });
  sort_as_tree(points, atoms.first(half), low, high);
  sort_as_tree(points, atoms.subspan(half), low, high);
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

ClusterTree::ClusterTree(const DiscreteMeasure& measure, double scale)
    : measure_(measure), scale_(scale), atoms_(measure.support()) {
  Vector low;
  Vector high;
  sort_as_tree(measure.points(), atoms_, low, high);
}

int ClusterTree::depth() const {
  return static_cast<int>(std::bit_width(atoms_.size() - 1));
}

// The atoms may fill only k of their d dimensions. Then the lengths within a cluster shrink by
// about 2^(6/k) in eight halvings. The last line is where boxes and a screen took the same time.
bool ClusterTree::suits_boxes() const {
  const auto d = static_cast<double>(measure_.dimension());
  const auto n = static_cast<double>(atoms_.size());
  if (d <= 3 || n < 2000) return d <= 3;
  const auto usual_length = [&](std::size_t step) {
    std::array<double, 63> lengths{};
    for (std::size_t k = 0; k < lengths.size(); ++k) {
      const std::size_t i = k * (atoms_.size() - step) / lengths.size();
      lengths[k] =
          (measure_.points().col(atoms_[i]) - measure_.points().col(atoms_[i + step])).stableNorm();
    }
    std::ranges::sort(lengths);
    return lengths[lengths.size() / 2];
  };
  const double k = std::min(d, 6 / std::abs(std::log2(usual_length(512) / usual_length(2))));
  return n > std::pow(7, k) * std::pow(d / k, 1.5);
}

Clusters ClusterTree::level(int depth) const {
  std::vector<int> bounds = halve(0, static_cast<int>(atoms_.size()), depth);
  Matrix centres = Matrix::Zero(measure_.dimension(), std::ssize(bounds) - 1);
  for (Index i = 0; i < centres.cols(); ++i) {
    // A running mean is exact for one atom, and for many at one place.
    double mass = 0;
    for (int atom = bounds[i]; atom < bounds[i + 1]; ++atom) {
      const double weight = measure_.weights()[atoms_[atom]];
      mass += weight;
      centres.col(i) +=
          weight / mass * (scale_ * measure_.points().col(atoms_[atom]) - centres.col(i));
    }
  }
  return {.bounds = std::move(bounds), .centres = std::move(centres)};
}

}  // namespace bayescheck::exact
