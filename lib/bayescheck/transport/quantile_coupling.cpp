#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/detail/panels.hpp>
#include <bayescheck/transport/detail/line_pair.hpp>
#include <bayescheck/transport/quantile_coupling.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr Require quantile_requires("wasserstein");
constexpr double lightest_tail = 1e-280;
constexpr double tolerance = 1e-12;

// One half of a latent law, read from its own end so that small masses stay accurate.
struct Half {
  const Density& density;
  bool upper;

  [[nodiscard]] double quantile(double mass) const {
    return upper ? density.upper_quantile(mass) : density.quantile(mass);
  }
  [[nodiscard]] const std::vector<double>& panel_masses() const {
    return upper ? density.panels().from_right : density.panels().from_left;
  }
};

// Two coupled halves, cut at every panel edge of either. So no cut holds a hidden feature, such as
// the sliver of mass that crosses between two modes.
struct CoupledHalves {
  Half a, b;
  std::vector<double> masses{};  // from 1/2 outwards
  std::vector<double> gaps{};
};

struct Survey {
  double unit = 0;      // sup gap·mass^(1/p), which has the size of W_p
  double rounding = 0;  // the same for the error of a gap
};

Survey survey(CoupledHalves& halves, const LatentPair& pair, double p) {
  auto& masses = halves.masses;
  masses = {0.5, lightest_tail};
  for (const Half& half : {halves.a, halves.b}) {
    std::ranges::copy_if(half.panel_masses(), std::back_inserter(masses),
                         [](double mass) { return mass > lightest_tail && mass < 0.5; });
  }
  for (int halvings = 2; halvings < 900; halvings *= 2) masses.push_back(std::ldexp(1, -halvings));
  std::ranges::sort(masses, std::greater());

  Survey result;
  for (const double mass : masses) {
    const double z = halves.a.quantile(mass);
    const double w = halves.b.quantile(mass);
    const double weight = std::pow(mass, 1 / p);
    halves.gaps.push_back(pair.gap(z, w));
    result.unit = std::max(result.unit, halves.gaps.back() * weight);
    result.rounding = std::max(
        result.rounding,
        4 * epsilon * (pair.offset + pair.speed_a * std::abs(z) + pair.speed_b * std::abs(w)) *
            weight);
  }
  return result;
}

// How far a quantile in the bulk moves when masses are off by their relative error.
double quantile_error(const Density& latent) {
  return 4 * latent.relative_error() * (latent.upper_quantile(0.05) - latent.quantile(0.05));
}

}  // namespace

Estimate quantile_distance(const LineMeasure& a, const LineMeasure& b, double p) {
  return quantile_distance(line_pair(a, b, p, quantile_requires), p);
}

Estimate quantile_distance(const LatentPair& pair, double p) {
  std::array<CoupledHalves, 2> sides{CoupledHalves{{pair.a, false}, {pair.b, pair.opposed}},
                                     CoupledHalves{{pair.a, true}, {pair.b, !pair.opposed}}};
  double unit = 0;
  double rounding = pair.speed_a * quantile_error(pair.a) + pair.speed_b * quantile_error(pair.b);
  for (CoupledHalves& side : sides) {
    const Survey found = survey(side, pair, p);
    unit = std::max(unit, found.unit);
    rounding += found.rounding;
  }
  unit = std::max(unit, rounding);
  if (unit == 0) return {};

  // In these units the cost is about 1. The variable is t = log(mass), in which tails are smooth.
  const auto cost_density = [&](double gap, double mass) {
    return std::pow(gap / unit * std::pow(mass, 1 / p), p);
  };
  const double noise = tolerance + p * rounding / unit;
  Estimate cost;
  for (const CoupledHalves& side : sides) {
    std::size_t last = side.masses.size() - 1;
    if (cost_density(side.gaps[last], side.masses[last]) > noise) {
      quantile_requires.fail("the measures must have a finite moment of order p = " + to_text(p) +
                             ", but the cost of their tails does not decay above a mass of 1e-280");
    }
    // Drop the tail that cannot matter: each cut costs at most its larger gap on its larger mass.
    while (last > 1 && cost_density(std::max(side.gaps[last], side.gaps[last - 1]),
                                    side.masses[last - 1]) < 1e-3 * epsilon) {
      --last;
    }
    std::vector<double> knots;
    for (std::size_t k = 0; k <= last; ++k) knots.push_back(std::log(side.masses[k]));
    const Estimate part = integrate(
        [&](double t) {
          const double mass = std::min(std::exp(t), 0.5);
          return cost_density(pair.gap(side.a.quantile(mass), side.b.quantile(mass)), mass);
        },
        knots, {.relative_tolerance = noise, .absolute_tolerance = noise});
    cost.value += part.value;
    cost.error += part.error;
  }
  const double distance = unit * std::pow(cost.value, 1 / p);
  return {.value = distance,
          .error = unit * std::pow(cost.value + cost.error, 1 / p) - distance + rounding};
}

}  // namespace bayescheck
