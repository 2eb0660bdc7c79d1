#pragma once

#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

/// The grids of Cao (arXiv:2609.07197, §C.2).
struct FixedGrids {
  double latent_range = 10;  ///< CDFs are tabulated on [−range, range]
  Index latent_points = 80'001;
  double score_range = 7;       ///< the cost is integrated over normal scores in [−range, range]
  Index score_points = 20'001;  ///< odd, for Simpson's rule
};

/// W_p by the paper's method: trapezoidal CDFs, inverted linearly at u = N(s), and Simpson's rule
/// in the normal score s. It suits latent laws close to N(0, 1). Throws as `wasserstein` does, or
/// on an empty grid.
double fixed_grid_distance(const LineMeasure& a, const LineMeasure& b, double p,
                           const FixedGrids& grids = {});

}  // namespace bayescheck
