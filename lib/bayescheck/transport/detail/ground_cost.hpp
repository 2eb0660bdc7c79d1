#pragma once

#include <bayescheck/core/types.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::exact {

/// As many numbers as are worked on at once, with vector instructions.
inline constexpr int lanes = 8;
using Lanes = Eigen::Array<double, lanes, 1>;

/// min(gain·(‖x − y‖/unit)ᵖ, cap), as a function of the squared length ‖x − y‖².
struct GroundCost {
  double p;
  double unit;
  double gain;
  double cap;
  double inverse_square_unit = 1 / square(unit);

  [[nodiscard]] double uncapped(double squared_length) const {
    const double s = squared_length * inverse_square_unit;
    if (p == 2) return gain * s;
    return gain * (p == 1 ? std::sqrt(s) : std::pow(s, p / 2));
  }

  double operator()(double squared_length) const { return std::min(uncapped(squared_length), cap); }

  [[nodiscard, gnu::always_inline]] Lanes uncapped(const Lanes& squared_lengths) const {
    if (p == 2) return gain * (squared_lengths * inverse_square_unit);
    if (p == 1) return gain * (squared_lengths * inverse_square_unit).sqrt();
    return squared_lengths.unaryExpr([this](double length) { return uncapped(length); });
  }

  /// κ: an uncapped cost exceeds its tangent at m by at least this multiple of ‖y − m‖².
  [[nodiscard]] double curvature() const { return p == 2 ? gain * inverse_square_unit : 0; }

  /// The gradient of an uncapped cost with respect to y is this multiple of y − x.
  [[nodiscard]] Lanes slopes(const Lanes& squared_lengths, const Lanes& costs) const {
    if (p == 2) return Lanes::Constant(2 * gain * inverse_square_unit);
    return (squared_lengths > 0).select(p * costs / squared_lengths, 0);
  }
};

/// From differences, since ‖x‖² + ‖y‖² − 2x·y cancels. Every cost sums in this one order.
inline double squared_length(const double* x, const double* y, Index dimension) {
  double sum = 0;
  for (Index k = 0; k < dimension; ++k) sum += square(x[k] - y[k]);
  return sum;
}

}  // namespace bayescheck::exact
