#pragma once

#include <bayescheck/core/detail/chebyshev.hpp>

#include <cstdint>
#include <vector>

namespace bayescheck {

enum class End : std::uint8_t { lower, upper };

/// An interval on which a polynomial resolves a density, with a small relative error at each point.
struct Panel {
  double lower, upper;
  double log_mass;
  double relative_error;
  Chebyshev shape;  ///< proportional to the density at lower + t·(upper − lower)

  /// The share of the panel's mass between one end and x, and the inverse of that function.
  [[nodiscard]] double share_from(End end, double x) const;
  [[nodiscard]] double point_from(End end, double share) const;
};

/// A density's panels from left to right, and the mass of the first and of the last k = 0, 1, ….
struct Panels : std::vector<Panel> {
  std::vector<double> from_left{}, from_right{};

  [[nodiscard]] std::vector<double> edges() const;
};

/// The panels that carry the mass of e^(log_density), from left to right. The sorted knots
/// are the first cuts, and may start at −∞ and end at +∞. Everything happens in log space, which
/// leads the search to a narrow or distant peak. Tails are followed until they underflow.
std::vector<Panel> resolve_density(const RealFunction& log_density, std::vector<double> knots);

}  // namespace bayescheck
