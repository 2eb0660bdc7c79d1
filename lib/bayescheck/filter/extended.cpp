#include <bayescheck/filter/extended.hpp>

namespace bayescheck::extended {
namespace {

// Both steps work on x − m, so that a large mean cannot cancel.
Gaussian deviation(const Gaussian& state) {
  return state.recentred(Vector::Zero(state.dimension()));
}

LinearModel tangent(const Model& model, const Vector& m) {
  return {model.jacobian(m), model.noise().recentred(model(m) + model.noise().mean())};
}

}  // namespace

Gaussian predict(const Gaussian& state, const Model& dynamics) {
  return kalman::predict(deviation(state), tangent(dynamics, state.mean()));
}

kalman::Update update(const Gaussian& forecast, const Model& observation, const Vector& y) {
  kalman::Update result =
      kalman::update(deviation(forecast), tangent(observation, forecast.mean()), y);
  result.state = result.state.recentred(forecast.mean() + result.state.mean());
  return result;
}

kalman::Filtered filter(const StateSpace<Model>& model, const TimeSeries& data) {
  kalman::Filtered result;
  for (std::size_t t = 0; t < data.size(); ++t) {
    const Gaussian& state = t == 0 ? model.initial : result.steps.back().state;
    result.steps.push_back(
        update(predict(state, model.dynamics[t]), model.observation[t], data[t]));
    result.log_likelihood += result.steps.back().log_likelihood;
  }
  return result;
}

}  // namespace bayescheck::extended
