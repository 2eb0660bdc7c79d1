#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/detail/panels.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

namespace bayescheck {
namespace {

constexpr Require density_requires("Density");
constexpr double negligible_log_ratio = -700;  // just above the underflow of a double
constexpr double tolerance = 1e-13;
constexpr double loudest_noise = 1e-7;    // the most rounding that a caller's function may carry
constexpr double smallest_sample = 0.02;  // as a share of the largest in its panel
constexpr std::size_t most_panels = 200'000;

struct Candidate {
  Panel panel;
  double log_mass_ceiling;  // allows for a peak between the samples
  bool accurate;
  bool level;  // so an error that is small beside its peak is small at each point

  bool operator<(const Candidate& other) const { return log_mass_ceiling < other.log_mass_ceiling; }
};

Candidate examine(const RealFunction& log_density, double lower, double upper) {
  auto samples = clenshaw_curtis::sample(log_density, lower, upper);
  const double peak = std::ranges::max(samples);
  if (peak == -infinity) return {{lower, upper, -infinity, 0, {}}, -infinity, true, true};

  // A concave function climbs no further between samples than it falls around the highest one.
  const Index top = std::ranges::max_element(samples) - samples.begin();
  const double climb =
      peak - *std::min_element(samples.begin() + std::max<Index>(top - 2, 0),
                               samples.begin() + std::min(top + 3, std::ssize(samples)));

  for (double& sample : samples) sample = std::exp(sample - peak);
  const Estimate mean = clenshaw_curtis::sum(samples, 1);
  const double width = upper - lower;
  const Chebyshev shape(samples);
  // The quadrature alone would pass any function that is odd about the middle.
  const double error = (mean.error + shape.last_terms() / 32) / mean.value;
  // No panel can beat the rounding of the log-density and of the nodes' positions.
  const double variation = (1 - std::ranges::min(samples)) / mean.value;
  const double blur = 4 * epsilon * std::max({std::abs(lower), std::abs(upper), 1e-290}) / width;
  const double rounding = std::min(4 * epsilon * std::abs(peak), loudest_noise) + variation * blur;
  const double log_width = std::log(width);
  return {.panel = {lower, upper, peak + log_width + std::log(mean.value), error, shape},
          .log_mass_ceiling = peak + log_width + climb,
          .accurate = error <= tolerance + rounding,
          .level = std::ranges::min(samples) >= smallest_sample || blur > 0.1};
}

class Resolver {
 public:
  explicit Resolver(const RealFunction& log_density) : log_density_(log_density) {}

  void add(double lower, double upper) { keep(examine(log_density_, lower, upper)); }

  // Adds ever wider panels beyond `edge` until the tail falls and is negligible.
  void follow_tail(double edge, double step) {
    for (double previous = -infinity;; step *= 2) {
      if (!std::isfinite(edge + step)) {
        density_requires.fail(
            "the density must have a finite integral, but its tail does not decay");
      }
      const Candidate next =
          examine(log_density_, std::min(edge, edge + step), std::max(edge, edge + step));
      keep(next);
      const bool searching = largest_estimate_ == -infinity && std::abs(step) < 1e100;
      // A narrow peak may have made its panel look e^40 times as heavy as it is.
      const bool faint = next.log_mass_ceiling <= largest_estimate_ + negligible_log_ratio - 40;
      if (!searching && faint && next.panel.log_mass <= previous) return;
      previous = next.panel.log_mass;
      edge += step;
    }
  }

  // Bisects the most promising panel first, so that the rest can be dismissed as negligible.
  void refine() {
    while (!open_.empty()) {
      const Candidate next = open_.top();
      open_.pop();
      if (!negligible(next)) bisect(next.panel);
    }
  }

  std::vector<Panel> panels() && {
    std::erase_if(panels_, [&](const Panel& panel) {
      return panel.log_mass <= largest_log_mass_ + negligible_log_ratio;
    });
    std::ranges::sort(panels_, {}, &Panel::lower);
    return std::move(panels_);
  }

 private:
  [[nodiscard]] bool negligible(const Candidate& candidate) const {
    return candidate.log_mass_ceiling <= largest_log_mass_ + negligible_log_ratio;
  }

  void keep(const Candidate& candidate) {
    largest_estimate_ = std::max(largest_estimate_, candidate.panel.log_mass);
    // An unresolved panel may overstate its mass, but a resolved one does not.
    if (candidate.accurate && candidate.level) {
      largest_log_mass_ = std::max(largest_log_mass_, candidate.panel.log_mass);
      panels_.push_back(candidate.panel);
    } else {
      open_.push(candidate);
    }
  }

  void bisect(const Panel& parent) {
    if (panels_.size() + open_.size() > most_panels) {
      density_requires.fail(
          fmt::format("the density is too rough to resolve with {} panels, near {}", most_panels,
                      to_text(parent.lower, 6)));
    }
    const double middle = std::midpoint(parent.lower, parent.upper);
    Candidate left = examine(log_density_, parent.lower, middle);
    Candidate right = examine(log_density_, middle, parent.upper);
    // Bisection cures a smooth function in both halves and a kink in one, but noise in neither.
    const auto [better, worse] = std::minmax(left.panel.relative_error, right.panel.relative_error);
    if (worse < loudest_noise && better > parent.relative_error / 16) {
      left.accurate = right.accurate = true;
    }
    keep(left);
    keep(right);
  }

  const RealFunction& log_density_;
  std::vector<Panel> panels_;
  std::priority_queue<Candidate> open_;
  double largest_estimate_ = -infinity;
  double largest_log_mass_ = -infinity;
};

}  // namespace

double Panel::share_from(End end, double x) const {
  const Chebyshev mean = (end == End::lower ? shape : shape.reflected()).running_mean();
  const double t =
      std::clamp((end == End::lower ? x - lower : upper - x) / (upper - lower), 0., 1.);
  return std::clamp(t * mean(t) / mean(1), 0.0, 1.0);
}

// Newton's method, kept within a bracket. It starts from the answer for an exponential density.
double Panel::point_from(End end, double share) const {
  const Chebyshev density = end == End::lower ? shape : shape.reflected();
  const Chebyshev mean = density.running_mean();
  const double target = share * mean(1);
  const double growth = density(1) / density(0) - 1;
  double t = std::log1p(share * growth) / std::log1p(growth);
  double below = share * smallest_sample;
  double above = std::min(1.0, share / smallest_sample);
  if (!(t >= below && t <= above)) t = share;
  while (above - below > 2 * epsilon * above + std::numeric_limits<double>::min()) {
    const double excess = t * mean(t) - target;
    const double step = excess / density(t);
    (excess < 0 ? below : above) = t;
    if (std::abs(step) <= 1e-9 * t) {  // its error is the square of that
      t = std::clamp(t - step, below, above);
      break;
    }
    t = t - step > below && t - step < above ? t - step : std::midpoint(below, above);
  }
  return end == End::lower ? lower + t * (upper - lower) : upper - t * (upper - lower);
}

std::vector<double> Panels::edges() const {
  std::vector<double> result;
  for (const Panel& panel : *this) {
    if (result.empty() || result.back() < panel.lower) result.push_back(panel.lower);
    result.push_back(panel.upper);
  }
  return result;
}

std::vector<Panel> resolve_density(const RealFunction& log_density, std::vector<double> knots) {
  const RealFunction checked = [&](double x) {
    const double value = log_density(x);
    if (value < infinity) return value;
    density_requires.fail(fmt::format("the log-density must be finite or -inf, but is {} at {}",
                                      to_text(value), to_text(x)));
  };
  const bool open_left = knots.front() == -infinity;
  const bool open_right = knots.back() == infinity;
  std::erase_if(knots, [](double knot) { return std::isinf(knot); });
  if (knots.empty()) knots.push_back(0);
  const double span = knots.size() > 1 ? knots.back() - knots.front() : 1;

  Resolver resolver(checked);
  for (std::size_t i = 1; i < knots.size(); ++i) resolver.add(knots[i - 1], knots[i]);
  if (open_left) resolver.follow_tail(knots.front(), -span);
  if (open_right) resolver.follow_tail(knots.back(), span);
  resolver.refine();
  return std::move(resolver).panels();
}

}  // namespace bayescheck
