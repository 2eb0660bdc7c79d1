#pragma once

#include <bayescheck/core/types.hpp>

#include <string>

namespace bayescheck {

/// The shortest text that reads back as exactly the same numbers: 0.1, [1, 2] or [[1, 2], [3, 4]].
std::string to_text(double x);
std::string to_text(const Vector& x);
std::string to_text(const Matrix& x);

/// x rounded to significant digits, in the style 7.0867 or 2.05e5.
std::string to_text(double x, int digits);

}  // namespace bayescheck
