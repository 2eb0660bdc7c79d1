#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/core/detail/tile.hpp>
#include <bayescheck/filter/kalman.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <utility>

namespace bayescheck::kalman {

namespace {

// For a few states, Eigen's own copy of a block costs more to set up than to do.
template <typename Source, typename Target>
[[gnu::flatten]] void copy_block(const Source& source, Target target) {
  in_tiles(0, source.rows(), [&](const auto tile, Index row) {
    for (Index j = 0; j < source.cols(); ++j) {
      tile.load(&source.coeffRef(row, j)).store(&target(row, j));
    }
  });
}

// Eigen's own resize divides, to check for overflow, even if the shape stays the same.
void resize(Matrix& matrix, Index rows, Index columns) {
  if (matrix.rows() != rows || matrix.cols() != columns) matrix.resize(rows, columns);
}

}  // namespace

Recursion::Recursion(const Gaussian& state) : state_(state.factor()) {
  state_.conservativeResize(Eigen::NoChange, state_.cols() + 1);
  state_.rightCols(1) = state.mean();
}

void Recursion::predict(const LinearModel& dynamics) {
  const Matrix& f = dynamics.matrix();
  const Matrix& root_q = dynamics.noise_factor();
  const Index n = f.rows();
  const Index columns = root_q.cols() + factor().cols();
  Require("kalman::predict").size("the number of columns of F", f.cols(), state_.rows());

  // In [√Q, FA, Fm], the first two blocks are a factor of FPFᵀ + Q.
  resize(prediction_, n, columns + 1);
  std::copy_n(root_q.data(), root_q.size(), prediction_.data());
  multiply(f, state_, prediction_.rightCols(state_.cols()));
  if (columns > n) triangularize(prediction_.leftCols(columns), n);
  const Index k = std::min(n, columns);
  resize(state_, n, k + 1);
  std::copy_n(prediction_.data(), n * k, state_.data());
  for (Index i = 0; i < n; ++i) state_(i, k) = prediction_(i, columns) + dynamics.noise().mean()[i];
}

double Recursion::update(const LinearModel& observation, const Vector& y) {
  constexpr Require require("kalman::update");
  const Matrix& h = observation.matrix();
  const Matrix& root_r = observation.noise_factor();
  const Index m = h.rows();
  const Index n = state_.rows();
  const Index k = factor().cols();
  require.size("the number of columns of H", h.cols(), n);
  if (y.size() != m || !std::isfinite(y.sum())) {
    const std::vector<Index> seen = require.observed(y, m);
    if (seen.empty()) {
      innovation_ = Vector();
      array_.resize(n, 1);
      return 0;
    }
    if (std::ssize(seen) < m) {
      return update({h(seen, Eigen::indexing::all), observation.noise().marginal(seen)}, y(seen));
    }
  }

  //  [√R  HA  Hm]   The first two blocks of columns turn into   [ √S   0 ]
  //  [ 0   A   m]                                               [K√S   A']
  resize(array_, m + n, m + k + 1);
  std::fill_n(array_.data(), (m + n) * m, 0.0);
  copy_block(root_r, array_.topLeftCorner(m, root_r.cols()));
  multiply(h, state_, array_.topRightCorner(m, k + 1));
  copy_block(state_, array_.bottomRightCorner(n, k + 1));
  triangularize(array_.leftCols(m + k), m);
  if (const Index row = independent_rows(array_.topLeftCorner(m, m)); row < m) {
    require.fail(fmt::format("the innovation covariance must not be singular, but observed "
                             "component {} has no variance of its own",
                             row));
  }

  // Forward substitution takes the last column from [−ν, m] to [−ν/√S, m + Kν].
  double* const last = &array_(0, m + k);
  innovation_.resize(m);
  for (Index i = 0; i < m; ++i) {
    innovation_[i] = y[i] - observation.noise().mean()[i] - last[i];
    last[i] = -innovation_[i];
  }
  double log_likelihood = -static_cast<double>(m) * std::log(2 * std::numbers::pi) / 2;
  for (Index j = 0; j < m; ++j) {
    const double* const column = &array_(0, j);
    const double white = last[j] /= column[j];
    for (Index i = j + 1; i < m + n; ++i) last[i] -= white * column[i];
    log_likelihood -= square(white) / 2 + std::log(column[j]);
  }
  copy_block(array_.bottomRightCorner(n, k + 1), state_.leftCols(k + 1));
  return log_likelihood;
}

Update Recursion::update_in_full(const LinearModel& observation, const Vector& y) {
  const double log_likelihood = update(observation, y);
  const Index m = innovation_.size();
  Matrix gain = array_.bottomLeftCorner(state_.rows(), m);
  for (Index j = m - 1; j >= 0; --j) {
    gain.col(j) /= array_(j, j);
    for (Index i = 0; i < j; ++i) gain.col(i) -= array_(j, i) * gain.col(j);
  }
  return {.state = state(),
          .gain = std::move(gain),
          .innovation = innovation_,
          .white_innovation = -array_.topRightCorner(m, 1),
          .log_likelihood = log_likelihood};
}

Gaussian predict(const Gaussian& state, const LinearModel& dynamics) {
  Recursion recursion(state);
  recursion.predict(dynamics);
  return recursion.state();
}

Update update(const Gaussian& forecast, const LinearModel& observation, const Vector& y) {
  return Recursion(forecast).update_in_full(observation, y);
}

Filtered filter(const StateSpace<LinearModel>& model, const TimeSeries& data) {
  Recursion recursion(model.initial);
  Filtered result;
  result.steps.reserve(data.size());
  for (std::size_t t = 0; t < data.size(); ++t) {
    recursion.predict(model.dynamics[t]);
    result.log_likelihood +=
        result.steps.emplace_back(recursion.update_in_full(model.observation[t], data[t]))
            .log_likelihood;
  }
  return result;
}

}  // namespace bayescheck::kalman
