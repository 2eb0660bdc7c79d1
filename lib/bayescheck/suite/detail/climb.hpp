#pragma once

#include <bayescheck/suite/detail/cube.hpp>

#include <functional>
#include <optional>

namespace bayescheck {

/// Two methods of NLopt. Neither needs a gradient, or uses random numbers.
enum class Method : std::uint8_t {
  models,   ///< BOBYQA (Powell, 2009) fits quadratics, and follows a narrow ridge in few steps
  simplex,  ///< Subplex (Rowan, 1990) only compares heights, so jumps and kinks do not stop it
};

/// It may be −∞. Nothing ends the climb.
using Height = std::function<std::optional<double>(const CubePoint&)>;

/// Climbs until it has converged, or is ended. The caller keeps what it needs of the points.
void maximise_on_cube(const Height& height, const CubePoint& start, Method method);

}  // namespace bayescheck
