#pragma once

#include <cmath>

namespace bayescheck {

struct Tolerance {
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] double around(double value) const { return absolute + relative * std::abs(value); }
};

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
