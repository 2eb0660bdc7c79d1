#include <bayescheck/core/require.hpp>
#include <bayescheck/stability/shifts.hpp>

#include <cmath>

namespace bayescheck {
namespace {

struct Influence {
  double mean, sd;
  Vector on_mean, on_sd;

  Influence(const Vector& values, const Vector& weights) : mean(weights.dot(values)) {
    const Eigen::ArrayXd deviations = values.array() - mean;
    sd = (weights.array().sqrt() * deviations).matrix().stableNorm();
    on_mean = weights.array() * deviations;
    on_sd = sd > 0 ? Vector((on_mean.array() * (deviations / sd) - weights.array() * sd) / 2)
                   : Vector::Zero(values.size());
  }
};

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
  const double rounding = 8 * epsilon * (std::abs(a.mean) + a.sd);
  const auto error = [&](const Vector& x, const Vector& y) {
    return rounding + (paired ? (x - y).stableNorm() : std::hypot(x.stableNorm(), y.stableNorm()));
  };
  return {.mean = {{a.mean, b.mean}, error(a.on_mean, b.on_mean)},
          .sd = {{a.sd, b.sd}, error(a.on_sd, b.on_sd)}};
}

}  // namespace bayescheck
