#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/tile.hpp>
#include <bayescheck/transport/detail/ground_cost.hpp>
#include <bayescheck/transport/detail/screen.hpp>

#include <utility>

namespace bayescheck::exact {
namespace {

// The number that have cancelled. The compiler makes vectors only of a loop whose length they
// divide.
BAYESCHECK_VECTORIZE Index add_terms(double own, const double* others, const float* products,
                                     double* __restrict lengths, Index size) {
  Index cancelled = 0;
  const auto add = [&](Index j) {
    lengths[j] = own + others[j] - 2.0 * products[j];
    cancelled += lengths[j] <= 0 ? 1 : 0;
  };
  for (Index j = 0; j < (size & -lanes); ++j) add(j);
  for (Index j = size & -lanes; j < size; ++j) add(j);
  return cancelled;
}

}  // namespace

Screen::Screen(const Matrix& sources, const Matrix& sinks)
    : points_{&sources, &sinks},
      lengths_(Vector::Zero(std::max(sources.cols(), sinks.cols()) + lanes)) {
  // A third of the way through a tree, a point lies inside at every level, and so is no outlier.
  const std::array<Vector, 2> centres{sources.col(sources.cols() / 3), sinks.col(sinks.cols() / 3)};
  const auto terms = static_cast<double>(sources.rows() + 4);
  const double apart = (centres[0] - centres[1]).squaredNorm() * (1 + terms * epsilon) / 2;
  for (const int side : {0, 1}) {
    centred_[side].resize(sources.rows(), points_[side]->cols());
    own_terms_[side].resize(points_[side]->cols());
    for (Index i = 0; const auto x : points_[side]->colwise()) {
      const double size = (centred_[side].col(i) = (x - centres[side]).cast<float>()).squaredNorm();
      own_terms_[side][i++] = (x - centres[1 - side]).squaredNorm() * (1 - terms * epsilon) -
                              apart - terms * (0x1p-23 * size + 0x1p-120);
    }
  }
  const Index pairs = sources.cols() * sinks.cols();
  least_lengths(0, 0);
  const bool costly = cancelled_ * sources.rows() > 4 * sinks.cols() && pairs <= 1 << 25;
  if (pairs > 4 * (sources.size() + sinks.size()) && !costly) return;
  Matrix all = Matrix::Zero(sinks.cols() + lanes, sources.cols() + lanes);
  for (Index i = 0; i < sources.cols(); ++i) {
    std::copy_n(least_lengths(0, i), sinks.cols(), &all(0, i));
  }
  kept_[1] = all.transpose();
  kept_[0] = std::move(all);
}

const double* Screen::least_lengths(int side, Index i) {
  if (kept_[side].size() > 0) return &kept_[side](0, i);
  const Matrix& points = *points_[side];
  const Matrix& others = *points_[1 - side];
  const Index block = std::max<Index>(32, points.rows());
  if (const std::pair wanted(side, i / block); std::exchange(held_, wanted) != wanted) {
    const Index first = i - i % block;
    inner_products(centred_[1 - side],
                   centred_[side].middleCols(first, std::min(block, points.cols() - first)),
                   products_);
  }
  cancelled_ = add_terms(own_terms_[side][i], own_terms_[1 - side].data(), &products_(0, i % block),
                         lengths_.data(), others.cols());
  for (Index j = 0; cancelled_ > 0 && j < others.cols(); ++j) {
    if (lengths_[j] <= 0) lengths_[j] = squared_length(&points(0, i), &others(0, j), points.rows());
  }
  return lengths_.data();
}

}  // namespace bayescheck::exact
