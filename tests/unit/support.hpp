#pragma once

#include <bayescheck/core/types.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <string>

namespace bayescheck {

inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

inline double relative_error(double observed, double expected) {
  return observed == expected ? 0 : std::abs(observed / expected - 1);
}

inline double relative_error(const Matrix& observed, const Matrix& expected) {
  return observed == expected ? 0 : (observed - expected).stableNorm() / expected.stableNorm();
}

}  // namespace bayescheck

#define EXPECT_ERROR(expression, part) \
  EXPECT_TRUE(contains(error_of([&] { (void)(expression); }), part))
#define EXPECT_CLOSE(observed, expected, tolerance) \
  EXPECT_LE(relative_error(observed, expected), tolerance)
