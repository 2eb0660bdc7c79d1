#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/stability/shifts.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

struct Influence : Moments {
  Vector on_mean, on_sd;

  Influence(const Vector& values, const Vector& weights) : Moments(moments(values, weights)) {
    const Eigen::ArrayXd deviations = values.array() - mean;
    on_mean = weights.array() * deviations;
    on_sd = sd > 0 ? Vector((on_mean.array() * (deviations / sd) - weights.array() * sd) / 2)
                   : Vector::Zero(values.size());
  }
};

struct SumError {
  double error;
  double degrees;
  double time;  // the variance over that for independent terms
};

// Geyer's (1992) sum of autocovariances, while pairs of them are positive. If 16 lags are too few,
// neighbouring terms are added and the sum starts again. That also finds a dependence which skips
// lags, as among walkers whose rows take turns.
SumError sum_error(const Vector& terms) {
  Vector x = terms.stableNormalized();
  double time = 1;
  auto degrees = static_cast<double>(x.size());
  // Without a hint of it at lag 1, only clear evidence raises the time above 1.
  bool settled = x.head(x.size() - 1).dot(x.tail(x.size() - 1)) * std::sqrt(degrees) < 1;
  while (x.size() >= 8) {
    const auto n = static_cast<double>(x.size());
    const auto covariance = [&](Index lag) {
      return x.head(x.size() - lag).dot(x.tail(x.size() - lag));
    };
    const Index most_lags = std::min<Index>(16, x.size() / 3);
    double sum = x.squaredNorm() + 2 * covariance(1);
    Index lags = 2;
    for (double pair = 0; lags < most_lags && (pair = covariance(lags) + covariance(lags + 1)) > 0;
         lags += 2) {
      sum += 2 * pair;
    }
    const double windows = n / static_cast<double>(2 * lags - 1);
    const double estimate = sum * windows / (windows - 1);  // the terms' own mean was taken off
    if (!settled || estimate > time * std::pow(1 + 4 * std::sqrt(2 / (9 * windows)), 3)) {
      time = std::max(estimate, time);
      degrees = windows - 1;
      settled = lags < most_lags;
    }
    if (x.size() % 2 == 1) x[x.size() - 2] += x[x.size() - 1];
    x = x.head(x.size() / 2 * 2).reshaped(2, x.size() / 2).colwise().sum().transpose().eval();
  }
  return {terms.stableNorm() * std::sqrt(time), degrees, time};
}

}  // namespace

QuantityShift quantity_shift(const Vector& values_a, const Vector& weights_a,
                             const Vector& values_b, const Vector& weights_b, bool paired) {
  const Require require("quantity_shift");
  require.size("the size of weights_a", weights_a.size(), values_a.size());
  require.size("the size of weights_b", weights_b.size(), values_b.size());
  if (paired) require.size("the size of the paired values_b", values_b.size(), values_a.size());
  const Influence a(values_a, weights_a);
  const Influence b(values_b, weights_b);
  // No error is smaller than the rounding of the sums.
  const double rounding =
      8 * epsilon * (std::abs(a.mean) + a.sd) + std::numeric_limits<double>::min();
  const auto shift = [&](const std::array<double, 2>& values, const Vector& x, const Vector& y) {
    const SumError u = sum_error(x);
    const SumError v = sum_error(y);
    SumError both{std::hypot(u.error, v.error, rounding), 0, 0};
    both.degrees = 1 / (std::pow(u.error / both.error, 4) / u.degrees +
                        std::pow(v.error / both.error, 4) / v.degrees + 1e-9);  // Welch
    if (paired) both = sum_error(x - y);
    return Shift{values, both.error + rounding, both.degrees, {u.time, v.time}};
  };
  return {shift({a.mean, b.mean}, a.on_mean, b.on_mean), shift({a.sd, b.sd}, a.on_sd, b.on_sd)};
}

}  // namespace bayescheck
