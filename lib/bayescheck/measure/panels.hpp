#pragma once

#include <bayescheck/core/types.hpp>

#include <vector>

namespace bayescheck {

/// An interval on which one quadrature rule resolves a density, relative to the interval's own
/// mass.
struct Panel {
  double lower, upper;
  double log_mass;
  double relative_error;
};

/// The panels that carry the mass of e^(log_density), from left to right. The sorted knots
/// are the first cuts, and may start at −∞ and end at +∞. Everything happens in log space, which
/// leads the search to a narrow or distant peak. Tails are followed until they underflow.
std::vector<Panel> resolve_density(const RealFunction& log_density, std::vector<double> knots);

}  // namespace bayescheck
