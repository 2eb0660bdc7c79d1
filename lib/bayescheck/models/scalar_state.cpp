#include <bayescheck/filter/kalman.hpp>
#include <bayescheck/models/scalar_state.hpp>

namespace bayescheck {

ScalarHistory filter_scalar_state(const ScalarState& model, const Vector& data) {
  const LinearModel dynamics(1, model.process_noise);
  const LinearModel observation(1, model.observation_noise);
  kalman::Recursion filter(Gaussian(0, model.prior_variance));
  ScalarHistory history{Vector(data.size()), Vector(data.size()), Vector(data.size())};
  for (Index t = 0; t < data.size(); ++t) {
    filter.predict(dynamics);
    const kalman::Update step = filter.update_in_full(observation, scalar(data[t]));
    history.gain[t] = step.gain(0, 0);
    history.mean[t] = step.state.mean()[0];
    history.variance[t] = step.state.variances()[0];
  }
  return history;
}

Vector scalar_gains(const ScalarState& model, Index steps) {
  return filter_scalar_state(model, Vector::Zero(steps)).gain;
}

}  // namespace bayescheck
