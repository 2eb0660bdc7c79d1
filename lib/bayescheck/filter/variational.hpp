#pragma once

#include <bayescheck/filter/kalman.hpp>

namespace bayescheck::variational {

struct Options {
  /// The states x₀, …, x_T to start from. By default, the model's run from its mean without noise.
  TimeSeries start{};
  double tolerance = 1e-9;  ///< on the last step, in standard deviations
  int most_iterations = 200;
};

struct Mode {
  kalman::Smoothed trajectory;  ///< the mode, with the Gauss–Newton covariance at each step
  double cost;                  ///< −log of the posterior density, up to a constant
  int iterations;
};

/// A local mode of the whole trajectory's posterior, with model error (weak-constraint 4D-Var).
/// Each Gauss–Newton step is the Kalman smoother on the tangent models, halved until the cost
/// falls. It throws std::runtime_error if it does not converge. Throws if a model lacks its
/// Jacobian, or the start has another shape.
Mode smooth(const StateSpace<Model>& model, const TimeSeries& data, const Options& options = {});

}  // namespace bayescheck::variational
