#pragma once

#include <bayescheck/core/types.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::exact {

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

  template <typename Array>
  [[nodiscard]] Array of_each(const Array& squared_lengths) const {
    if (p == 2) return (gain * (squared_lengths * inverse_square_unit)).min(cap);
    if (p == 1) return (gain * (squared_lengths * inverse_square_unit).sqrt()).min(cap);
    return squared_lengths.unaryExpr([this](double length) { return (*this)(length); });
  }

  /// The gradient of an uncapped cost with respect to y is this multiple of y − x.
  [[nodiscard]] double slope(double squared_length, double cost) const {
    if (p == 2) return 2 * gain * inverse_square_unit;
    return squared_length > 0 ? p * cost / squared_length : 0;
  }
};

/// From differences, since ‖x‖² + ‖y‖² − 2x·y cancels. Every cost sums in this one order.
inline double squared_length(const double* x, const double* y, Index dimension) {
  double sum = 0;
  for (Index k = 0; k < dimension; ++k) sum += square(x[k] - y[k]);
  return sum;
}

}  // namespace bayescheck::exact
