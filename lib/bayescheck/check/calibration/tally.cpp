// Between mean ranks and errors in a mean or an sd, by the formulas for a Gaussian posterior.

#include "detail.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

namespace bayescheck::judging {
namespace {

constexpr double widest_scale = 100;
constexpr Index most_histograms = 24;

double normal_quantile(double p) {
  return -normal_upper_quantile(std::clamp(p, 1e-4, 1 - 1e-4));
}

// The share of a reference chain that tells of the spread. A chain that never moves tells nothing,
// and there (2u − 1)² is always 1.
double mixing(const Tally& tally, Index spread) {
  const auto fits = static_cast<double>(tally.wager.test().count());
  return std::clamp(1.5 * (1 - tally.sums.expected[spread] / fits), 1e-9, 1.0);
}

std::string range(double a, double b) {
  return fmt::format("({:.2f} to {:.2f})", std::min(a, b), std::max(a, b));
}

// Ranks cannot size an sd that is many times off.
std::string ratio_of_sds(double ratio, double lowest, double highest) {
  if (ratio > 5) return "at least " + to_text(lowest, 2);
  if (ratio < 0.1) return "at most " + to_text(highest, 2);
  return fmt::format("{:.2f} {}", ratio, range(lowest, highest));
}

// From the bets on the location and the spread of the same rows. Each range is ± 2 errors.
Finding describe_parameter(const Tally& tally, Index suspect) {
  const BettingTest& test = tally.wager.test();
  const Index location = suspect / 2 * 2;
  const Index spread = location + 1;
  const Part& rows = tally.scorer.bets[suspect].rows;
  const double root = std::sqrt(test.count());
  const auto estimate = [&](double location_errors, double spread_errors) {
    return Miscalibration::with_means(
        0.5 + test.mean(location) + location_errors * test.sd(location) / root,
        1.0 / 3 +
            (test.mean(spread) + spread_errors * test.sd(spread) / root) / mixing(tally, spread));
  };
  const auto [shift, scale] = estimate(0, 0);
  const bool is_far_off = std::abs(test.mean(location)) > 0.45;
  const bool is_biased = std::abs(test.mean(location)) * root > 4 * test.sd(location);
  const bool is_misscaled = !is_far_off && (estimate(0, -4).scale > 1 || estimate(0, 4).scale < 1);
  const std::string name = rows.name + (rows.size > 1 ? ", on average," : "");
  Finding finding{};
  if (is_biased ? is_misscaled : suspect == spread) {
    finding = {
        "the sd of " + rows.name + ", as a share of the right one", 1, 1 / scale,
        fmt::format("The fit of {} is too {}: its sd is {} times what its errors call for.", name,
                    scale > 1 ? "narrow" : "wide",
                    ratio_of_sds(1 / scale, 1 / estimate(0, 2).scale, 1 / estimate(0, -2).scale))};
    if (scale < 1 && mixing(tally, spread) < 0.5) {
      add_sentence(finding, "Or do its chains start at the truth?");
    }
  }
  if (!is_biased && suspect == spread) return finding;
  const double error = tally.sums.error.segment(rows.first, rows.size).mean() / square(root);
  const std::string size =
      is_far_off
          ? "more than 2"
          : fmt::format("{:.2f} {}", std::abs(shift),
                        range(std::abs(estimate(-2, 0).shift), std::abs(estimate(2, 0).shift)));
  const std::string sentence =
      fmt::format("The fit of {} is biased: too {} by {} of its sd{}.", name,
                  test.mean(location) < 0 ? "high" : "low", size,
                  rows.size == 1 && error * test.mean(location) < 0
                      ? ", or by " + to_text(std::abs(error), 2) + " in its own units"
                      : "");
  if (finding.check.empty() || suspect == location) {
    finding = {"the error in the mean of " + rows.name + ", in sds", 0, -shift, finding.diagnosis};
  }
  add_sentence(finding, sentence);
  return finding;
}

Finding describe(const Tally& tally, Index suspect) {
  const auto& [on, rows, other] = tally.scorer.bets[suspect];
  if (on != Bet::On::pair && rows.first < tally.scorer.layout.parameters) {
    return describe_parameter(tally, suspect);
  }
  const auto fits = static_cast<double>(tally.wager.test().count());
  const double expected = tally.sums.expected[suspect] / fits;
  const double observed = tally.sums.observed[suspect] / fits;
  if (on == Bet::On::pair) {  // E vᵢvⱼ is a third of Spearman's ρ
    return {"the rank correlation of " + rows.name, 6 * observed - 3, 6 * expected - 3,
            fmt::format("The fit has the dependence of {} wrong: their rank correlation is too {} "
                        "by about {}.",
                        rows.name, expected > observed ? "high" : "low",
                        to_text(6 * std::abs(expected - observed), 2))};
  }
  if (on == Bet::On::spread) {
    return {"the mean of (2u − 1)² for the rank u of " + rows.name, expected, observed,
            fmt::format("For the truth, {} lies too {} in the tails of the fit, as when a "
                        "correlation is wrong.",
                        rows.name, observed > expected ? "often" : "seldom")};
  }
  const bool overconfident = (observed > expected) == tally.scorer.is_gaussian;
  return {"the mean rank of " + rows.name, expected, observed,
          fmt::format("For the truth, {} is {} than the fit expects, as when the fit is {}.",
                      rows.name, observed > expected ? "higher" : "lower",
                      overconfident
                          ? "too narrow"
                          : "too wide, lacks a correlation, or makes too little of the data")};
}

}  // namespace

double Miscalibration::location() const {
  return normal_cdf(shift / std::hypot(1, scale));
}

double Miscalibration::spread() const {
  return 1 - 8 * owens_t(shift / std::hypot(1, scale), 1 / std::sqrt(1 + 2 * square(scale)));
}

// At a fixed location, the spread rises with the scale.
Miscalibration Miscalibration::with_means(double location, double spread) {
  const double h = normal_quantile(location);
  Miscalibration middle;
  for (double low = 1 / widest_scale, high = widest_scale; high > 1.0001 * low;) {
    middle.scale = std::sqrt(low * high);
    middle.shift = h * std::hypot(1, middle.scale);
    (middle.spread() < spread ? low : high) = middle.scale;
  }
  return middle;
}

// A summary adds up the errors of d parameters. As a sum of squares it has an F(d, d) law, scaled.
// The log-likelihood also has a linear part, in which d shifts may add up to √d times one.
Interval allowed_means(const Bet& bet, const Layout& layout, double slack) {
  if (slack == 0) return {0, 0};
  const Miscalibration wide{0, 1 / (1 + slack)};
  const Miscalibration narrow{slack / (1 - slack), 1 / (1 - slack)};
  if (bet.rows.first < layout.parameters) {
    if (bet.on == Bet::On::spread) return {wide.spread() - 1.0 / 3, narrow.spread() - 1.0 / 3};
    return {0.5 - narrow.location(), narrow.location() - 0.5};
  }
  if (bet.on == Bet::On::spread) return {-1, 1};
  const auto d = static_cast<double>(layout.parameters);
  const double highest = fisher_cdf(d, square(narrow.scale) + square(narrow.shift));
  if (bet.rows.name == chi_squared_name) {
    return {fisher_cdf(d, square(wide.scale)) - 0.5, highest - 0.5};
  }
  const double linear = std::sqrt(d) * normal_quantile(narrow.location());
  const double most = normal_cdf(std::hypot(normal_quantile(highest), linear)) - 0.5;
  return {-most, most};
}

// The ranks of a discrete quantity vary less, and a shift moves them less in proportion. One that
// the data all but fix counts as if its sd were a tenth of a step.
Excluded Tally::excluded(Index row, double fits) const {
  const auto count = static_cast<double>(wager.test().count());
  const double reach = std::sqrt(3 * std::clamp(sums.expected[2 * row + 1] / count, 0.01, 1.0 / 3));
  const double location = 0.5 + wager.detectable(2 * row, fits) / reach;
  const double spread = wager.detectable(2 * row + 1, fits) / mixing(*this, 2 * row + 1);
  // The spread g comes with the variance 1/sin(πg/2) − 1, as a share of the right one.
  const double variance = 1 / std::sin(std::numbers::pi / 2 * (1.0 / 3 - spread)) - 2;
  return {.mean = location < 1 ? std::numbers::sqrt2 * normal_quantile(location) : infinity,
          .variance = spread < 1.0 / 3 ? variance : infinity};
}

Finding Tally::finding() const {
  const std::vector<Index> suspects = wager.suspects(scorer.bets, scorer.layout);
  Finding finding = describe(*this, suspects[0]);
  const BettingTest& test = wager.test();
  if (const Bet& first = scorer.bets[suspects[0]]; first.rows.size > 1) {
    const auto excess = [&](Index i) { return test.excess(2 * i + suspects[0] % 2); };
    const Index row = std::ranges::max(
        std::views::iota(first.rows.first, first.rows.first + first.rows.size), {}, excess);
    add_sentence(finding, "It is clearest in " + scorer.layout.names[row] + ".");
  }
  // The sizes of the less clear ones have been selected for being large.
  Names others;
  for (std::size_t k = 1; k < suspects.size(); ++k) {
    const auto& [on, rows, other] = scorer.bets[suspects[k]];
    if (on == Bet::On::pair) continue;
    if (rows.first < scorer.layout.parameters &&
        test.excess(suspects[k]) > test.excess(suspects[0])) {
      add_sentence(finding, describe(*this, suspects[k]).diagnosis);
    } else if (rows.size == 1 || rows.size < scorer.layout.parameters) {
      others.push_back(rows.name);
    }
  }
  if (!others.empty()) {
    add_sentence(finding, fmt::format("It shows in {} too.", in_short(others)));
  }
  return finding;
}

// Of many rows, those that are furthest off.
std::vector<RankHistogram> Tally::histograms() const {
  std::vector<Index> rows(scorer.layout.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](Index i) {
    return -std::max(wager.test().excess(2 * i), wager.test().excess(2 * i + 1));
  });
  rows.resize(std::min(std::ssize(rows), most_histograms));
  std::ranges::sort(rows);
  std::vector<RankHistogram> all;
  for (const Index i : rows) {
    all.push_back({scorer.layout.names[i], sums.observed_ranks.row(i), sums.expected_ranks.row(i)});
  }
  return all;
}

}  // namespace bayescheck::judging
