#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/quadrature.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/density.hpp>
#include <bayescheck/measure/detail/panels.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

constexpr double largest_error = 1e-6;

template <typename Iterator>
std::vector<double> cumulative_mass(Iterator first, const Iterator& last, double log_peak) {
  std::vector<long double> sums{0};
  for (; first != last; ++first) sums.push_back(sums.back() + std::exp(first->log_mass - log_peak));
  std::vector<double> masses;
  masses.reserve(sums.size());
  for (const long double sum : sums) masses.push_back(static_cast<double>(sum / sums.back()));
  return masses;
}

// The k with cumulative[k] < mass ≤ cumulative[k + 1], and how far into that step the mass lies.
std::pair<std::size_t, double> locate(const std::vector<double>& cumulative, double mass) {
  const auto next = std::lower_bound(cumulative.begin() + 1, cumulative.end(), mass);
  return {next - cumulative.begin() - 1, (mass - next[-1]) / (*next - next[-1])};
}

}  // namespace

Density::Density(RealFunction log_density, std::vector<double> knots)
    : log_density_(std::move(log_density)), knots_(std::move(knots)) {
  const Require require("Density");
  for (const double knot : knots_) require.that(!std::isnan(knot), "a knot", knot, "a number");
  std::ranges::sort(knots_);
  knots_.erase(std::unique(knots_.begin(), knots_.end()), knots_.end());
  require.at_least("the number of distinct knots", static_cast<double>(knots_.size()), 2);

  Panels panels{resolve_density(log_density_, knots_)};
  if (panels.empty()) throw NoMass();
  const double log_peak = std::ranges::max(panels, {}, &Panel::log_mass).log_mass;
  long double total = 0;
  for (const Panel& panel : panels) total += std::exp(panel.log_mass - log_peak);
  log_normalizer_ = log_peak + static_cast<double>(std::log(total));
  panels.from_left = cumulative_mass(panels.begin(), panels.end(), log_peak);
  panels.from_right = cumulative_mass(panels.rbegin(), panels.rend(), log_peak);

  relative_error_ = epsilon * (1 + std::abs(log_normalizer_));
  for (const Panel& panel : panels) {
    relative_error_ += panel.relative_error * std::exp(panel.log_mass - log_normalizer_);
  }
  panels_ = std::make_shared<Panels>(std::move(panels));
  if (!(relative_error_ <= largest_error)) {
    require.fail("the density is not integrable, or too sharp for double precision: its integral "
                 "has the relative error " +
                 to_text(relative_error_, 3));
  }
}

Density Density::normal(double mean, double sd) {
  const Require require("Density::normal");
  require.finite("mean", mean);
  require.positive("sd", sd);
  return {[=](double x) { return -square((x - mean) / sd) / 2; },
          {-infinity, mean - sd, mean + sd, infinity}};
}

Density Density::uniform(double lower, double upper) {
  const Require require("Density::uniform");
  require.finite("lower", lower);
  require.above("upper", upper, lower);
  return {[](double /*x*/) { return 0.0; }, {lower, upper}};
}

double Density::log_pdf(double x) const {
  if (x < knots_.front() || x > knots_.back()) return -infinity;
  return log_density_(x) - log_normalizer_;
}

double Density::pdf(double x) const {
  return std::exp(log_pdf(x));
}

double Density::cdf(double x) const {
  if (std::isnan(x)) return x;
  const auto panel = std::ranges::upper_bound(panels(), x, {}, &Panel::upper);
  if (panel == panels().end()) return 1;
  const auto k = panel - panels().begin();
  return std::lerp(panels().from_left[k], panels().from_left[k + 1],
                   panel->share_from(End::lower, x));
}

double Density::survival(double x) const {
  if (std::isnan(x)) return x;
  const auto beyond = std::ranges::lower_bound(panels(), x, {}, &Panel::lower);
  if (beyond == panels().begin()) return 1;
  const auto k = panels().end() - beyond;
  return std::lerp(panels().from_right[k], panels().from_right[k + 1],
                   beyond[-1].share_from(End::upper, x));
}

double Density::quantile(double mass) const {
  Require("Density::quantile").between("mass", mass, 0, 1);
  if (mass == 0) return knots_.front();
  if (mass > 0.5) return upper_quantile(1 - mass);
  const auto [k, share] = locate(panels().from_left, mass);
  return panels()[k].point_from(End::lower, share);
}

double Density::upper_quantile(double mass) const {
  Require("Density::upper_quantile").between("mass", mass, 0, 1);
  if (mass == 0) return knots_.back();
  if (mass > 0.5) return quantile(1 - mass);
  const auto [k, share] = locate(panels().from_right, mass);
  return panels()[panels().size() - 1 - k].point_from(End::upper, share);
}

double Density::expectation(const RealFunction& f, QuadratureOptions options,
                            const std::vector<double>& kinks) const {
  std::vector<double> knots = panels().edges();
  knots.insert(knots.end(), kinks.begin(), kinks.end());
  const auto weighted = [&](double x) {
    const double weight = pdf(x);
    return weight == 0 ? 0 : weight * f(x);
  };
  options.relative_tolerance += 10 * relative_error_;
  return integrate(weighted, knots, options).value;
}

}  // namespace bayescheck
