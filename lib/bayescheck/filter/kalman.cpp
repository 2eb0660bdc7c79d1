#include <bayescheck/core/decompositions.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/filter/kalman.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <utility>

namespace bayescheck::kalman {

namespace {

// For a few states, Eigen's own products cost more to set up than to do.
void add_product(const Matrix& a, const Vector& x, double sign, Vector& sum) {
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index i = 0; i < a.rows(); ++i) sum[i] += a(i, j) * (sign * x[j]);
  }
}

}  // namespace

void Recursion::predict(const LinearModel& dynamics) {
  const Matrix& f = dynamics.matrix();
  const Matrix& root_q = dynamics.noise_factor();
  Require("kalman::predict").size("the number of columns of F", f.cols(), mean_.size());
  next_mean_ = dynamics.noise().mean();
  add_product(f, mean_, 1, next_mean_);
  mean_.swap(next_mean_);

  // [√Q, FA] is a factor of FPFᵀ + Q.
  prediction_.resize(f.rows(), root_q.cols() + factor_.cols());
  std::copy_n(root_q.data(), root_q.size(), prediction_.data());
  multiply(f, factor_, prediction_.rightCols(factor_.cols()));
  if (prediction_.cols() > f.rows()) triangularize(prediction_, f.rows());
  factor_ = Matrix::Map(prediction_.data(), f.rows(), std::min(f.rows(), prediction_.cols()));
}

double Recursion::update(const LinearModel& observation, const Vector& y) {
  constexpr Require require("kalman::update");
  const Matrix& h = observation.matrix();
  const Matrix& root_r = observation.noise_factor();
  const Index m = h.rows();
  const Index n = mean_.size();
  const Index k = factor_.cols();
  require.size("the number of columns of H", h.cols(), n);
  if (y.size() != m || !std::isfinite(y.sum())) {
    const std::vector<Index> seen = observed_components(y, m, require);
    if (seen.empty()) {
      innovation_ = white_ = Vector();
      array_.resize(n, 0);
      return 0;
    }
    if (std::ssize(seen) < m) {
      return update({h(seen, Eigen::all), observation.noise().marginal(seen)}, y(seen));
    }
  }

  //  [√R  HA]   rotates into   [ √S   0 ]
  //  [ 0   A]                  [K√S   A']
  array_.setZero(m + n, m + k);
  array_.topLeftCorner(m, root_r.cols()) = root_r;
  multiply(h, factor_, array_.topRightCorner(m, k));
  array_.bottomRightCorner(n, k) = factor_;
  triangularize(array_, m);
  if (const Index row = independent_rows(array_.topLeftCorner(m, m)); row < m) {
    require.fail(fmt::format("the innovation covariance must not be singular, but observed "
                             "component {} has no variance of its own",
                             row));
  }
  factor_ = array_.bottomRightCorner(n, k);

  innovation_ = y - observation.noise().mean();
  add_product(h, mean_, -1, innovation_);
  white_ = innovation_;
  double log_likelihood = -static_cast<double>(m) * std::log(2 * std::numbers::pi) / 2;
  for (Index j = 0; j < m; ++j) {
    const double* const column = &array_(0, j);
    const double white = white_[j] /= column[j];
    for (Index i = j + 1; i < m; ++i) white_[i] -= white * column[i];
    for (Index i = 0; i < n; ++i) mean_[i] += white * column[m + i];
    log_likelihood -= square(white) / 2 + std::log(column[j]);
  }
  return log_likelihood;
}

Update Recursion::update_in_full(const LinearModel& observation, const Vector& y) {
  const double log_likelihood = update(observation, y);
  const Index m = white_.size();
  Matrix gain = array_.bottomLeftCorner(mean_.size(), m);
  for (Index j = m - 1; j >= 0; --j) {
    gain.col(j) /= array_(j, j);
    for (Index i = 0; i < j; ++i) gain.col(i) -= array_(j, i) * gain.col(j);
  }
  return {.state = state(),
          .gain = std::move(gain),
          .innovation = innovation_,
          .white_innovation = white_,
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
