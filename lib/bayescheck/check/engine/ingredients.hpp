#pragma once

// What the judges make their problems from.

#include <bayescheck/core/random.hpp>

#include <vector>

namespace bayescheck::judging {

/// The protocol promises a seed below 2³¹.
inline std::uint32_t request_seed(Random& random) {
  return static_cast<std::uint32_t>(random.bits() >> 33);
}

/// The factors by which whole problems are rescaled. Single precision cannot square the largest.
std::vector<double> overall_scales(double tolerance);

/// Dense, with the condition number below 100, and with three digits in each entry.
Matrix random_covariance(Index size, Random& random);
Matrix random_matrix(Index rows, Index columns, Random& random);

}  // namespace bayescheck::judging
