#pragma once

#include <bayescheck/core/types.hpp>

#include <vector>

namespace bayescheck {

struct Estimate {
  double value = 0;
  double error = 0;  ///< estimated absolute error
};

struct QuadratureOptions {
  double relative_tolerance = 1e-13;  ///< relative to ∫|f|
  double absolute_tolerance = 0;
  int most_bisections = 10'000;
};

/// ∫f from the smallest knot to the largest. It bisects the worst interval until the error meets
/// either tolerance, and throws std::runtime_error if it cannot. Knots at the kinks of f save work,
/// and a feature far narrower than its interval needs one to be seen. Throws unless f is finite and
/// there are two finite knots or more.
Estimate integrate(const RealFunction& f, std::vector<double> knots,
                   const QuadratureOptions& options = {});

/// The root of an increasing f in [lower, upper], to rounding; the nearer end if there is none.
double find_root(const RealFunction& f, double lower, double upper);

}  // namespace bayescheck
