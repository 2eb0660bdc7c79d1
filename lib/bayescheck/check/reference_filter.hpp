#pragma once

// A Kalman filter and smoother that knows its own accuracy. Beside each run goes a twin, into which
// every operation puts 1,000 times the error that rounding could. Where the two part by 10⁻⁶ of an
// sd, that stretch of the series is done again with more digits: 19, then 50, then 400.

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// x₀ ~ N(mean, cov), then x' = Fx + Bu + N(0, Q) and y = Hx' + N(0, R). The numbers count as
/// exact.
struct ConstantModel {
  Vector mean;
  Matrix cov, F, Q, H, R;
  Matrix B{};  ///< empty if there is no control u
};

/// A stretch of steps, with one column for each.
struct Estimates {
  Index first = 0;
  Matrix means{};
  Matrix sds{};
  Matrix covariances{};  ///< all entries of each, if they were asked for
  Matrix white{};        ///< the filter's whitened innovations, with NaN where a datum is missing
};

struct ReferenceRun {
  Index steps;
  /// One step in each column: y, where NaN is a gap, and below it any u.
  std::function<Matrix(Index first, Index count)> data;
  bool covariances = false;
  /// The filtered stretches come in order, and then the smoothed ones from last to first. If more
  /// digits turn out to be needed early on, all begins again with step 0.
  std::function<void(const Estimates&)> on_filtered;
  std::function<void(const Estimates&)> on_smoothed = nullptr;
  int threads = 1;  ///< the twin can use a second
};

/// Returns the log-likelihood. Its memory grows as the root of the number of steps. Throws
/// std::range_error, with the step and the cause, where an answer overflows or cannot be known.
double reference_filter(const ConstantModel& model, const ReferenceRun& run);

}  // namespace bayescheck
