#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// The length of a straight ray in each unit cell of a square of side × side cells, row by row. A
/// travel time is the product of these lengths with the slownesses. Throws unless both ends are in
/// ℝ².
Vector ray_lengths(Index side, const Vector& from, const Vector& to);

}  // namespace bayescheck
