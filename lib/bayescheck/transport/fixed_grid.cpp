#include <bayescheck/transport/detail/line_pair.hpp>
#include <bayescheck/transport/fixed_grid.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

// The trapezoidal CDF of ±Z. The upper tail of Z is read as the lower tail of −Z: the two tables
// agree in exact arithmetic, and a CDF near 1 has no digits left.
class TailTable {
 public:
  TailTable(const Density& density, double sign, const FixedGrids& grids)
      : sign_(sign),
        start_(-grids.latent_range),
        spacing_(2 * grids.latent_range / static_cast<double>(grids.latent_points - 1)) {
    std::vector<long double> sums{0};
    double previous = density.pdf(sign * start_);
    for (Index k = 1; k < grids.latent_points; ++k) {
      const double next = density.pdf(sign * (start_ + static_cast<double>(k) * spacing_));
      sums.push_back(sums.back() + previous + next);
      previous = next;
    }
    Require("fixed_grid_distance")
        .positive("the mass on the latent grid", static_cast<double>(sums.back()));
    for (const long double sum : sums) cdf_.push_back(static_cast<double>(sum / sums.back()));
  }

  [[nodiscard]] double quantile(double mass) const {
    const Index k = std::ranges::upper_bound(cdf_, mass) - cdf_.begin() - 1;
    const double fraction = (mass - cdf_[k]) / (cdf_[k + 1] - cdf_[k]);
    return sign_ * (start_ + (static_cast<double>(k) + fraction) * spacing_);
  }

 private:
  double sign_;
  double start_;
  double spacing_;
  std::vector<double> cdf_;
};

}  // namespace

double fixed_grid_distance(const LineMeasure& a, const LineMeasure& b, double p,
                           const FixedGrids& grids) {
  const Require require("fixed_grid_distance");
  const LatentPair pair = line_pair(a, b, p, require);
  require.positive("latent_range", grids.latent_range);
  require.positive("score_range", grids.score_range);
  require.at_least("latent_points", static_cast<double>(grids.latent_points), 2);
  require.that(grids.score_points >= 3 && grids.score_points % 2 == 1, "score_points",
               static_cast<double>(grids.score_points), "odd and at least 3");

  const double sign_b = pair.opposed ? -1 : 1;
  const std::array tables_a{TailTable(a.latent(), 1, grids), TailTable(a.latent(), -1, grids)};
  const std::array tables_b{TailTable(b.latent(), sign_b, grids),
                            TailTable(b.latent(), -sign_b, grids)};
  const Index last = grids.score_points - 1;
  const double spacing = 2 * grids.score_range / static_cast<double>(last);
  double cost = 0;
  for (Index k = 0; k <= last; ++k) {
    const double score = -grids.score_range + static_cast<double>(k) * spacing;
    const double tail = std::erfc(std::abs(score) / std::numbers::sqrt2) / 2;
    const std::size_t side = score > 0 ? 1 : 0;
    const double gap = pair.gap(tables_a[side].quantile(tail), tables_b[side].quantile(tail));
    const double simpson = k == 0 || k == last ? 1 : 2 + 2 * static_cast<double>(k % 2);
    cost += simpson * std::pow(gap, p) * std::exp(-square(score) / 2);
  }
  return std::pow(cost * spacing / 3 / std::sqrt(2 * std::numbers::pi), 1 / p);
}

}  // namespace bayescheck
