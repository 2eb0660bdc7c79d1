#include <bayescheck/core/decompositions.hpp>
#include <bayescheck/filter/kalman.hpp>

#include <fmt/format.h>

#include <utility>

namespace bayescheck::kalman {

Gaussian predict(const Gaussian& state, const LinearModel& dynamics) {
  const Matrix& f = dynamics.matrix();
  const Matrix a = state.factor();
  Require("kalman::predict").size("the number of columns of F", f.cols(), state.dimension());

  // [√Q, FA] is a factor of FPFᵀ + Q.
  Matrix array(f.rows(), dynamics.noise_factor().cols() + a.cols());
  array.leftCols(dynamics.noise_factor().cols()) = dynamics.noise_factor();
  array.rightCols(a.cols()).noalias() = f * a;
  if (array.cols() > array.rows()) array = triangular_factor(array);
  return Gaussian::from_factor(f * state.mean() + dynamics.noise().mean(), std::move(array));
}

Update update(const Gaussian& forecast, const LinearModel& observation, const Vector& y) {
  const Require require("kalman::update");
  const Index n = forecast.dimension();
  const Index outputs = observation.matrix().rows();
  require.size("the number of columns of H", observation.matrix().cols(), n);
  const std::vector<Index> seen = observed_components(y, outputs, require);
  const Index m = std::ssize(seen);
  if (m == 0) return {forecast, Matrix(n, 0), Vector(), Vector(), 0};
  const Matrix h = observation.matrix()(seen, Eigen::all);
  const Matrix a = forecast.factor();

  //  [√R  HA]   rotates into   [ √S   0 ]
  //  [ 0   A]                  [K√S   A']
  Matrix array = Matrix::Zero(m + n, outputs + a.cols());
  array.topLeftCorner(m, observation.noise_factor().cols()) =
      observation.noise_factor()(seen, Eigen::all);
  array.topRightCorner(m, a.cols()).noalias() = h * a;
  array.bottomRightCorner(n, a.cols()) = a;
  triangularize(array, m);
  const auto root_s = array.topLeftCorner(m, m);
  if (const Index row = independent_rows(root_s); row < m) {
    require.fail(fmt::format(
        "the innovation covariance must not be singular, but y[{}] has no variance of its own",
        seen[row]));
  }

  Vector innovation = (y - observation.noise().mean())(seen)-h * forecast.mean();
  const Vector white = root_s.triangularView<Eigen::Lower>().solve(innovation);
  const auto scaled_gain = array.bottomLeftCorner(n, m);
  return {.state = Gaussian::from_factor(forecast.mean() + scaled_gain * white,
                                         array.bottomRightCorner(n, array.cols() - m)),
          .gain = root_s.triangularView<Eigen::Lower>().solve<Eigen::OnTheRight>(scaled_gain),
          .innovation = std::move(innovation),
          .white_innovation = white,
          .log_likelihood = whitened_log_density(white, root_s.diagonal())};
}

Filtered filter(const StateSpace<LinearModel>& model, const TimeSeries& data) {
  Filtered result;
  result.steps.reserve(data.size());
  for (std::size_t t = 0; t < data.size(); ++t) {
    const Gaussian& state = t == 0 ? model.initial : result.steps.back().state;
    result.steps.push_back(
        update(predict(state, model.dynamics[t]), model.observation[t], data[t]));
    result.log_likelihood += result.steps.back().log_likelihood;
  }
  return result;
}

}  // namespace bayescheck::kalman
