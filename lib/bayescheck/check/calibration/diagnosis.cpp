// Between mean ranks and errors in a mean or an sd, by the formulas for a Gaussian posterior.

#include "detail.hpp"
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace bayescheck::judging {
namespace {

struct Report {
  const FitRanker& ranker;
  const Tally& sums;
  const BettingTest& test;
};

std::string range(double a, double b) {
  return fmt::format("({:.2f} to {:.2f})", std::min(a, b), std::max(a, b));
}

// Ranks cannot size an sd that is many times off.
std::string ratio_of_sds(double ratio, double lowest, double highest) {
  if (ratio > 5) return "at least " + to_text(lowest, 2);
  if (ratio < 0.1) return "at most " + to_text(highest, 2);
  return fmt::format("{:.2f} {}", ratio, range(lowest, highest));
}

// From the scores of the location and the spread of the same rows. Each range is ± 2 errors.
Finding describe_parameter(const Report& report, Index suspect) {
  const auto& [ranker, sums, test] = report;
  const Index location = ranker.features[suspect].kind == Feature::location ? suspect : suspect - 1;
  const Index spread = location + 1;
  const Part& rows = ranker.features[suspect].rows;
  const double root = std::sqrt(test.count());
  const double mixed = mixing(sums.expected[spread] / square(root));
  const auto estimate = [&](double location_errors, double spread_errors) {
    return Misfit::with_means(
        0.5 + test.mean(location) + location_errors * test.sd(location) / root,
        1.0 / 3 + (test.mean(spread) + spread_errors * test.sd(spread) / root) / mixed);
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
    if (scale < 1 && mixed < 0.5) {
      add_sentence(finding, "Or do its chains start at the truth?");
    }
  }
  if (!is_biased && suspect == spread) return finding;
  const double error = sums.error.segment(rows.first, rows.size).mean() / square(root);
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

Finding describe_suspect(const Report& report, Index suspect) {
  const auto& [ranker, sums, test] = report;
  const auto& [kind, rows, other] = ranker.features[suspect];
  if (kind <= Feature::spread && rows.first < ranker.layout.parameters) {
    return describe_parameter(report, suspect);
  }
  const double expected = sums.expected[suspect] / static_cast<double>(test.count());
  const double observed = sums.observed[suspect] / static_cast<double>(test.count());
  const bool is_high = observed > expected;
  if (kind == Feature::pair) {  // E vᵢvⱼ is a third of Spearman's ρ
    return {"the rank correlation of " + rows.name, 6 * observed - 3, 6 * expected - 3,
            fmt::format("The fit has the dependence of {} wrong: their rank correlation is too {} "
                        "by about {}.",
                        rows.name, is_high ? "low" : "high",
                        to_text(6 * std::abs(expected - observed), 2))};
  }
  if (kind != Feature::location) {
    constexpr std::array places{"",
                                "in the tails",
                                "far above or just below the middle",
                                "in the middle or the far tails",
                                "in the lowest hundredth",
                                "in the highest hundredth",
                                "beyond the reach"};
    return {fmt::format("how much {} lies {} of the fit", rows.name, places.at(kind)), expected,
            observed,
            fmt::format("For the truth, {} lies too {} {} of the fit.", rows.name,
                        is_high ? "often" : "seldom", places.at(kind))};
  }
  // The truth of a fit that is too sure has a low log density, and a large χ² or residual.
  const bool is_too_sure = is_high == (rows.first >= ranker.layout.reported);
  return {
      "the mean rank of " + rows.name, expected, observed,
      fmt::format("For the truth, {} is {} than the fit expects, as when the fit is {}.", rows.name,
                  is_high ? "higher" : "lower",
                  is_too_sure ? "too narrow"
                              : "too wide, lacks a correlation, or makes too little of the data")};
}

}  // namespace

// A summary adds up the errors of d parameters. As a sum of squares it has an F(d, d) law, scaled.
// The log-likelihood also has a linear part, in which d shifts may add up to √d times one.
Interval allowed_by_slack(const Feature& feature, const Layout& layout, double slack) {
  const bool is_bound = feature.rows.name == narrow_name;  // its variance may be far smaller
  if (slack == 0 && !is_bound) return {0, 0};
  const Misfit narrowest{0, 1 / (1 + slack)};
  const Misfit widest{slack / (1 - slack), 1 / (1 - slack)};
  if (feature.rows.first < layout.parameters) return allowed_means(feature.kind, narrowest, widest);
  if (feature.kind == Feature::spread) return {-1, 1};
  const auto d = static_cast<double>(layout.parameters);
  const double highest = std::max(fisher_cdf(d, square(widest.scale) + square(widest.shift)), 0.5);
  if (feature.rows.first >= layout.reported) {
    return {is_bound ? -1 : fisher_cdf(d, square(narrowest.scale)) - 0.5, highest - 0.5};
  }
  const auto normal_quantile = [](double p) {
    return normal_upper_quantile(std::max(1 - p, 1e-9));
  };
  const double linear = std::sqrt(d) * normal_quantile(widest.location());
  const double most = normal_cdf(std::hypot(normal_quantile(highest), linear)) - 0.5;
  return {-most, most};
}

Finding describe_miscalibration(const FitRanker& ranker, const Tally& sums,
                                const Evidence& evidence) {
  const BettingTest& test = evidence.test();
  const std::vector<Index> suspects = evidence.suspects();
  Finding finding = describe_suspect({ranker, sums, test}, suspects[0]);
  if (const auto& [kind, rows, other] = ranker.features[suspects[0]]; rows.size > 1) {
    const auto excess = [&, kind = kind](Index i) {
      return test.excess(kind == Feature::location ? location_of(i) : spread_of(i));
    };
    const Index row =
        std::ranges::max(std::views::iota(rows.first, rows.first + rows.size), {}, excess);
    add_sentence(finding, "It is clearest in " + ranker.layout.names[row] + ".");
  }
  add_sentence(finding, other_suspects(ranker.features, suspects, ranker.layout.reported));
  return finding;
}

}  // namespace bayescheck::judging
