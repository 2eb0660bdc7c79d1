#pragma once

// Eigen picks its allocator by the compiler's flags, unless the first of these is set. Matrices
// pass between the library and its callers, so both sides must pick the same one. Eigen's own
// buffers on the stack then need the second.
#ifndef EIGEN_MAX_ALIGN_BYTES
#define EIGEN_MAX_ALIGN_BYTES 64
#define EIGEN_MAX_STATIC_ALIGN_BYTES 64
#endif

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

static_assert(EIGEN_MAX_ALIGN_BYTES == 64 && EIGEN_MAX_STATIC_ALIGN_BYTES == 64,
              "bayescheck needs -DEIGEN_MAX_ALIGN_BYTES=64 -DEIGEN_MAX_STATIC_ALIGN_BYTES=64");

namespace bayescheck {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

using RealFunction = std::function<double(double)>;
using ScalarField = std::function<double(const Vector&)>;

/// The negative log-likelihood Φ, so that L = e^(−Φ). It is +∞ where the likelihood vanishes.
using Potential = ScalarField;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// x².
constexpr double square(double x) {
  return x * x;
}

/// log(eᵃ + eᵇ), without overflow.
inline double log_sum(double a, double b) {
  return a == b ? a + std::log(2.0) : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// A number as a point of ℝ¹, or as a 1×1 matrix.
inline Vector scalar(double x) {
  return Vector::Constant(1, x);
}

}  // namespace bayescheck
