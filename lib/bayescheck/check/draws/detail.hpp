#pragma once

// Signs that draws, one in each column, are not the independent ones that `judge_draws` needs.

#include <bayescheck/core/types.hpp>

#include <optional>

namespace bayescheck {

struct SerialDependence {
  Index component;
  Index lag;
};

/// A correlation of ranks, or of their squares, at a lag of up to 256. Independent draws show one
/// with a probability under 10⁻⁷. Draws that are sorted by a component are not examined.
std::optional<SerialDependence> find_serial_dependence(const Matrix& draws);

/// Whether one set repeats the other, or part of it, in a way that a discrete law cannot explain.
bool are_the_same_draws(const Matrix& a, const Matrix& b);

}  // namespace bayescheck
