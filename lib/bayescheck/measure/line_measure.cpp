#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/line_measure.hpp>

#include <utility>

namespace bayescheck {

LineMeasure::LineMeasure(Density latent, Vector origin, Vector direction)
    : latent_(std::move(latent)), origin_(std::move(origin)), direction_(std::move(direction)) {
  const Require require("LineMeasure");
  require.some("the size of origin", dimension());
  require.size("the size of direction", direction_.size(), dimension());
  require.finite("origin", origin_);
  require.finite("direction", direction_);
}

LineMeasure::LineMeasure(Density density) : LineMeasure(std::move(density), scalar(0), scalar(1)) {}

}  // namespace bayescheck
