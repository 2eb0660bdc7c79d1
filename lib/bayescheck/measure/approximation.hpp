#pragma once

// Measures made from a density.

#include <bayescheck/measure/density.hpp>
#include <bayescheck/measure/discrete.hpp>

namespace bayescheck {

/// So many equal atoms, at the quantiles (i − 1/2)/n. Throws unless there is at least one.
DiscreteMeasure quantize(const Density& density, Index atoms);

/// T#λ, the law of map(Z) for Z from `base`. Throws unless the map's derivative is positive.
Density pushforward(const Density& base, const RealFunction& map, const RealFunction& derivative);

}  // namespace bayescheck
