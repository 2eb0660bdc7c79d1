#include <bayescheck/core/decompositions.hpp>
#include <bayescheck/filter/kalman.hpp>

#include <fmt/format.h>

#include <utility>

namespace bayescheck::kalman {

Gaussian predict(const Gaussian& state, const LinearModel& dynamics) {
  const Matrix& f = dynamics.matrix();
  Require("kalman::predict").size("the number of columns of F", f.cols(), state.dimension());

  // [FA, √Q] is a factor of FPFᵀ + Q.
  Matrix array(f.rows(), state.factor().cols() + dynamics.noise_factor().cols());
  array.leftCols(state.factor().cols()).noalias() = f * state.factor();
  array.rightCols(dynamics.noise_factor().cols()) = dynamics.noise_factor();
  if (array.cols() > array.rows()) array = triangular_factor(array);
  return Gaussian::from_factor(f * state.mean(), std::move(array));
}

Update update(const Gaussian& forecast, const LinearModel& observation, const Vector& y) {
  const Require require("kalman::update");
  const Matrix& h = observation.matrix();
  const Matrix& a = forecast.factor();
  const Index m = h.rows();
  const Index n = forecast.dimension();
  require.size("the number of columns of H", h.cols(), n);
  require.size("the size of y", y.size(), m);
  require.finite("y", y);

  //  [√R  HA]   rotates into   [ √S   0 ]
  //  [ 0   A]                  [K√S   A']
  Matrix array = Matrix::Zero(m + n, m + a.cols());
  array.topLeftCorner(m, observation.noise_factor().cols()) = observation.noise_factor();
  array.topRightCorner(m, a.cols()).noalias() = h * a;
  array.bottomRightCorner(n, a.cols()) = a;
  triangularize(array, m);
  const auto root_s = array.topLeftCorner(m, m);
  if (const Index row = independent_rows(root_s); row < m) {
    require.fail(fmt::format(
        "the innovation covariance must not be singular, but y[{}] has no variance of its own",
        row));
  }

  Vector innovation = y - h * forecast.mean();
  const Vector white = root_s.triangularView<Eigen::Lower>().solve(innovation);
  const auto scaled_gain = array.bottomLeftCorner(n, m);
  return {.state = Gaussian::from_factor(forecast.mean() + scaled_gain * white,
                                         array.bottomRightCorner(n, a.cols())),
          .gain = root_s.triangularView<Eigen::Lower>().solve<Eigen::OnTheRight>(scaled_gain),
          .innovation = std::move(innovation),
          .log_likelihood = whitened_log_density(white, root_s)};
}

}  // namespace bayescheck::kalman
