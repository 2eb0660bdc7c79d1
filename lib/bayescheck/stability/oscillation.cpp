#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/measure/detail/panels.hpp>
#include <bayescheck/stability/oscillation.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr Require oscillation_requires("oscillation");
constexpr int steps_in_panel = 16;

struct Range {
  double lowest = infinity;
  double highest = -infinity;

  double include(double value) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    return value;
  }
  [[nodiscard]] double width() const { return highest == infinity ? infinity : highest - lowest; }
};

// Closes in on the one peak of f, even at a kink.
void climb(const RealFunction& f, double low, double high) {
  for (int step = 0; step < 90; ++step) {
    const double left = std::lerp(low, high, 1.0 / 3);
    const double right = std::lerp(low, high, 2.0 / 3);
    if (f(left) < f(right)) {
      low = left;
    } else {
      high = right;
    }
  }
}

void search_panel(const RealFunction& f, const Panel& panel) {
  const auto at = [&](int k) {
    return std::lerp(panel.lower, panel.upper, std::clamp(1.0 * k / steps_in_panel, 0.0, 1.0));
  };
  std::array<double, steps_in_panel + 1> values{};
  for (int k = 0; k <= steps_in_panel; ++k) values[k] = f(at(k));
  for (const double sign : {1.0, -1.0}) {
    const auto k = static_cast<int>(
        std::ranges::max_element(values, {}, [=](double y) { return sign * y; }) - values.begin());
    climb([&](double z) { return sign * f(z); }, at(k - 1), at(k + 1));
  }
}

}  // namespace

double oscillation(const DiscreteMeasure& prior, const Potential& potential) {
  Range range;
  for (const Index i : prior.support()) {
    range.include(oscillation_requires.potential_at(potential, prior.points().col(i)));
  }
  return range.width();
}

double oscillation(const LineMeasure& prior, const Potential& potential) {
  const Density& latent = prior.latent();
  Range range;
  const auto observe = [&](double z) {
    return range.include(oscillation_requires.potential_at(potential, prior.point(z)));
  };
  const LineMeasure posterior = bayes_update(prior, potential).posterior;
  for (const Density* density : {&latent, &posterior.latent()}) {
    for (const Panel& panel : density->panels()) search_panel(observe, panel);
  }

  // A bounded Φ has all but reached its limits after 60 of these doublings.
  const double reach = latent.panels().back().upper - latent.panels().front().lower;
  double width = 0;
  for (int doublings = 0; doublings <= 120; ++doublings) {
    const double step = std::ldexp(reach, doublings);
    if (latent.knots().front() == -infinity) observe(latent.panels().front().lower - step);
    if (latent.knots().back() == infinity) observe(latent.panels().back().upper + step);
    if (doublings == 60) width = range.width();
  }
  return range.width() > 1.01 * width ? infinity : range.width();
}

}  // namespace bayescheck
