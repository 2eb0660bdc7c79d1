#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/filter/variational.hpp>

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace bayescheck::variational {
namespace {

constexpr Require require("variational::smooth");

class Objective {
 public:
  Objective(const StateSpace<Model>& model, const TimeSeries& data)
      : model_(model), data_(data), initial_(model.initial.coordinates()) {
    for (std::size_t t = 0; t < data.size(); ++t) {
      const Gaussian& noise = model.observation[t].noise();
      const std::vector<Index> seen = require.observed(data[t], noise.dimension());
      steps_.push_back({model.dynamics[t].noise().coordinates(), seen,
                        seen.empty() ? nullptr : noise.marginal(seen).coordinates().whiten});
    }
  }

  double operator()(const TimeSeries& x) const {
    double sum = initial_.whiten(x[0]).squaredNorm();
    for (std::size_t t = 0; t < steps_.size(); ++t) {
      const auto& [model_error, seen, misfit] = steps_[t];
      sum += model_error.whiten(x[t + 1] - model_.dynamics[t](x[t])).squaredNorm();
      if (misfit) sum += misfit((data_[t] - model_.observation[t](x[t + 1]))(seen)).squaredNorm();
    }
    return sum / 2;
  }

  // A singular covariance is a constraint, which the cost cannot see. This restores it.
  [[nodiscard]] TimeSeries feasible(TimeSeries x) const {
    x[0] = initial_.colour(initial_.whiten(x[0]));
    for (std::size_t t = 0; t < steps_.size(); ++t) {
      const auto& [whiten, colour] = steps_[t].model_error;
      const Vector forecast = model_.dynamics[t](x[t]);
      const Vector error = whiten(x[t + 1] - forecast);
      if (error.size() < forecast.size()) x[t + 1] = forecast + colour(error);
    }
    return x;
  }

  // The law of the change in x under the tangent models.
  [[nodiscard]] std::vector<Gaussian> gauss_newton_step(const TimeSeries& x) const {
    const auto tangent = [](const Model& model, const Vector& at, const Vector& origin) {
      const Gaussian& noise = model.noise();
      return LinearModel(model.jacobian(at), noise.recentred(model(at) - origin + noise.mean()));
    };
    std::vector<LinearModel> dynamics;
    std::vector<LinearModel> observations;
    for (std::size_t t = 0; t < data_.size(); ++t) {
      dynamics.push_back(tangent(model_.dynamics[t], x[t], x[t + 1]));
      observations.push_back(
          tangent(model_.observation[t], x[t + 1], Vector::Zero(data_[t].size())));
    }
    auto [initial, states] = kalman::smooth(
        {model_.initial.recentred(model_.initial.mean() - x[0]), dynamics, observations}, data_);
    states.insert(states.begin(), initial);
    return states;
  }

 private:
  struct Step {
    Gaussian::Coordinates model_error;
    std::vector<Index> seen;
    Model::Map misfit;
  };

  const StateSpace<Model>& model_;
  const TimeSeries& data_;
  Gaussian::Coordinates initial_;
  std::vector<Step> steps_;
};

TimeSeries first_guess(const StateSpace<Model>& model, std::size_t steps, const TimeSeries& given) {
  TimeSeries x{model.initial.mean()};
  for (std::size_t t = 0; t < steps; ++t) {
    x.emplace_back(model.dynamics[t](x[t]) + model.dynamics[t].noise().mean());
  }
  if (given.empty()) return x;
  require.size("the number of states in start", std::ssize(given), std::ssize(x));
  for (std::size_t t = 0; t <= steps; ++t) {
    require.size(fmt::format("the size of start[{}]", t), given[t].size(), x[t].size());
  }
  return given;
}

TimeSeries moved(TimeSeries x, const std::vector<Gaussian>& step, double length) {
  for (std::size_t t = 0; t < x.size(); ++t) x[t] += length * step[t].mean();
  return x;
}

bool is_negligible(const std::vector<Gaussian>& step, const TimeSeries& x, double tolerance) {
  for (std::size_t t = 0; t < x.size(); ++t) {
    const Vector limit =
        tolerance * step[t].variances().cwiseSqrt() + 64 * epsilon * x[t].cwiseAbs();
    if ((step[t].mean().array().abs() > limit.array()).any()) return false;
  }
  return true;
}

}  // namespace

Mode smooth(const StateSpace<Model>& model, const TimeSeries& data, const Options& options) {
  require.positive("tolerance", options.tolerance);
  const Objective cost(model, data);
  TimeSeries x = cost.feasible(first_guess(model, data.size(), options.start));
  for (int iteration = 1; iteration <= options.most_iterations; ++iteration) {
    std::vector<Gaussian> step = cost.gauss_newton_step(x);
    if (is_negligible(step, x, options.tolerance)) {
      x = moved(x, step, 1);
      for (std::size_t t = 0; t < x.size(); ++t) step[t] = step[t].recentred(x[t]);
      return {.trajectory = {step[0], {step.begin() + 1, step.end()}},
              .cost = cost(x),
              .iterations = iteration};
    }
    const double current = cost(x) * (1 + 1e-13);
    TimeSeries next = cost.feasible(moved(x, step, 1));
    for (int halvings = 1; halvings <= 20 && cost(next) > current; ++halvings) {
      next = cost.feasible(moved(x, step, std::ldexp(1, -halvings)));
    }
    x = std::move(next);
  }
  throw std::runtime_error(
      fmt::format("variational::smooth: no convergence in {} iterations; the cost is {}",
                  options.most_iterations, to_text(cost(x), 6)));
}

}  // namespace bayescheck::variational
