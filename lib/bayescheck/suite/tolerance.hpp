#pragma once

#include <cmath>

namespace bayescheck {

/// The gap that is allowed around a value: absolute + relative·|value|. Nothing finite is near an
/// infinite value, so that has only the absolute part.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] double around(double value) const {
    return absolute + (std::isinf(value) ? 0 : relative * std::abs(value));
  }
};

/// As in relative(1e-9) + absolute(1e-12).
constexpr Tolerance relative(double tolerance) {
  return {.relative = tolerance};
}
constexpr Tolerance absolute(double tolerance) {
  return {.absolute = tolerance};
}
constexpr Tolerance operator+(const Tolerance& a, const Tolerance& b) {
  return {.relative = a.relative + b.relative, .absolute = a.absolute + b.absolute};
}

}  // namespace bayescheck
