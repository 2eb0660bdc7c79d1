#pragma once

// Measures made from a density.

#include <bayescheck/measure/density.hpp>
#include <bayescheck/measure/discrete.hpp>

namespace bayescheck {

/// Equal atoms at the quantiles (i − 1/2)/n.
DiscreteMeasure quantize(const Density& density, Index atoms);

/// T#λ, the law of T(Z), for a map with a positive derivative.
Density pushforward(const Density& base, const RealFunction& map, const RealFunction& derivative);

}  // namespace bayescheck
