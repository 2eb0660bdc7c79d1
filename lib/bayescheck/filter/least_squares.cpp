#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/filter/least_squares.hpp>

namespace bayescheck {
namespace {
constexpr Require require("RecursiveLeastSquares");
}

RecursiveLeastSquares::RecursiveLeastSquares(Index unknowns) {
  require.some("unknowns", unknowns);
  lower_ = Matrix::Zero(unknowns + 1, unknowns + 1);
}

void RecursiveLeastSquares::add(const LinearModel& observation, const Vector& y) {
  const Index n = lower_.rows() - 1;
  require.size("the number of columns of H", observation.matrix().cols(), n);
  const std::vector<Index> seen = require.observed(y, observation.matrix().rows());
  if (seen.empty()) return;
  const Index m = std::ssize(seen);
  const Gaussian noise = observation.noise().marginal(seen);
  Matrix rows(m, n + 1);
  rows << observation.matrix()(seen, Eigen::indexing::all), y(seen) - noise.mean();
  Matrix array(n + 1, n + 1 + m);
  array << lower_, noise.recentred(Vector::Zero(m)).whiten(rows).transpose();
  lower_ = triangular_factor(array);
  rows_ += m;
}

void RecursiveLeastSquares::add(const Gaussian& prior) {
  const Index n = prior.dimension();
  add({Matrix::Identity(n, n), prior.recentred(Vector::Zero(n))}, prior.mean());
}

std::optional<Gaussian> RecursiveLeastSquares::estimate() const {
  const Index n = lower_.rows() - 1;
  const auto root = lower_.topLeftCorner(n, n);
  if (independent_rows(root, rows_) < n) return std::nullopt;
  const auto upper = root.transpose().triangularView<Eigen::Upper>();
  return Gaussian::from_factor(upper.solve(lower_.row(n).head(n).transpose()),
                               upper.solve(Matrix::Identity(n, n)));
}

}  // namespace bayescheck
