#pragma once

// The extended Kalman filter: the Kalman filter on each model's tangent at the current mean.

#include <bayescheck/filter/kalman.hpp>

namespace bayescheck::extended {

/// Each is like its namesake in `kalman`, and also throws if a model lacks its Jacobian.
Gaussian predict(const Gaussian& state, const Model& dynamics);
kalman::Update update(const Gaussian& forecast, const Model& observation, const Vector& y);
kalman::Filtered filter(const StateSpace<Model>& model, const TimeSeries& data);

}  // namespace bayescheck::extended
