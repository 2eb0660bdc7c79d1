#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/measure/detail/panels.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {

DiscreteMeasure quantize(const Density& density, Index atoms) {
  Require("quantize").some("atoms", atoms);
  Matrix points(1, atoms);
  for (Index i = 0; i < atoms; ++i) {
    points(0, i) = density.quantile((static_cast<double>(i) + 0.5) / static_cast<double>(atoms));
  }
  return DiscreteMeasure(points);
}

Density pushforward(const Density& base, const RealFunction& map, const RealFunction& derivative) {
  static constexpr Require require("pushforward");
  std::vector<double> edges = base.panels().edges();
  std::vector<double> images(edges.size());
  std::ranges::transform(edges, images.begin(), map);
  for (std::size_t k = 1; k < images.size(); ++k) {
    require.at_least("the rise of the map across a panel", images[k] - images[k - 1], 0);
  }
  const auto log_density = [=](double x) {
    const auto k = std::lower_bound(images.begin() + 1, images.end() - 1, x) - images.begin();
    const double z = find_root([&](double s) { return map(s) - x; }, edges[k - 1], edges[k]);
    const double slope = derivative(z);
    require.positive("the derivative", slope);
    return base.log_pdf(z) - std::log(slope);
  };
  return {log_density, images};
}

}  // namespace bayescheck
