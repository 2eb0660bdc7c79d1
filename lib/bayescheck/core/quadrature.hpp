#pragma once

#include <bayescheck/core/types.hpp>

#include <array>
#include <vector>

namespace bayescheck {

struct Estimate {
  double value = 0;
  double error = 0;  ///< estimated absolute error
};

/// The 33-point Clenshaw–Curtis rule, with the embedded 17-point rule as its error estimate.
/// Gauss–Kronrod rules cannot see a kink or jump between their last node and the end of the
/// interval. This rule samples the ends, from just inside, so that they may be singular.
namespace clenshaw_curtis {
using Samples = std::array<double, 33>;
Samples sample(const RealFunction& f, double lower, double upper);
Estimate sum(const Samples& samples, double width);
}  // namespace clenshaw_curtis

struct QuadratureOptions {
  double relative_tolerance = 1e-13;  ///< relative to ∫|f|
  double absolute_tolerance = 0;
  int most_bisections = 10'000;
};

/// ∫f from the smallest knot to the largest. It bisects the worst interval until the error meets
/// either tolerance, and throws std::runtime_error if it cannot. Knots at the kinks of f save work,
/// and a feature far narrower than its interval needs one to be seen.
Estimate integrate(const RealFunction& f, std::vector<double> knots,
                   const QuadratureOptions& options = {});

/// The root of an increasing f in [lower, upper], to rounding; the nearer end if there is none.
double find_root(const RealFunction& f, double lower, double upper);

}  // namespace bayescheck
