#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/models/tomography.hpp>

#include <algorithm>

namespace bayescheck {

Vector ray_lengths(Index side, const Vector& from, const Vector& to) {
  const Require require("ray_lengths");
  require.some("side", side);
  require.size("the size of from", from.size(), 2);
  require.size("the size of to", to.size(), 2);
  Vector lengths(side * side);
  for (Index cell = 0; cell < lengths.size(); ++cell) {
    // The part of from + t·(to − from), 0 ≤ t ≤ 1, between both pairs of the cell's walls.
    const std::array corner{cell % side, cell / side};
    double enters = 0;
    double leaves = 1;
    for (const Index k : {0, 1}) {
      const double near = static_cast<double>(corner[k]) - from[k];
      const double run = to[k] - from[k];
      if (run == 0) {
        if (near > 0 || near <= -1) leaves = 0;
        continue;
      }
      enters = std::max(enters, std::min(near / run, (near + 1) / run));
      leaves = std::min(leaves, std::max(near / run, (near + 1) / run));
    }
    lengths[cell] = std::max(leaves - enters, 0.0) * (to - from).norm();
  }
  return lengths;
}

}  // namespace bayescheck
