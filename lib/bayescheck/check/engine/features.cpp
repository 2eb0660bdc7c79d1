#include <bayescheck/check/engine/features.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr Index most_partners = 8;  // so the work stays linear in the dimension

}  // namespace

Eigen::ArrayXd ranks_among(const Eigen::ArrayXd& values, Index count) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> cuts(count);
  for (Index k = 0; k < count; ++k) cuts[k] = sorted[(k + 1) * sorted.size() / (count + 1)];
  return values.unaryExpr([&](double x) {
    const auto [below, above] = std::ranges::equal_range(cuts, x);
    return static_cast<double>(below - cuts.begin() + (above - cuts.begin()));
  });
}

std::pair<Features, Features> law_features(const Matrix& a, const Matrix& b,
                                           std::vector<std::string> names) {
  for (Index i = std::ssize(names); i < a.rows(); ++i) names.push_back(fmt::format("x{}", i));
  std::pair<Features, Features> features;
  const auto add = [&](const std::string& name, const Eigen::ArrayXd& pooled,
                       Moment moment = Moment::other) {
    features.first.push_back({name, pooled.head(a.cols()), moment});
    features.second.push_back({name, pooled.tail(b.cols()), moment});
  };
  std::vector<Eigen::ArrayXd> ranks;
  for (Index i = 0; i < a.rows(); ++i) {
    Eigen::ArrayXd x(a.cols() + b.cols());
    x << a.row(i).transpose(), b.row(i).transpose();
    const Eigen::ArrayXd& rank = ranks.emplace_back(x.hasNaN() ? Eigen::ArrayXd(not_a_number * x)
                                                               : ranks_among(x, 63) / 63 - 1);
    add("the mean of " + names[i], x, Moment::mean);
    add("the variance of " + names[i], (x - x.mean()).square(), Moment::variance);
    add("the mean rank, from −1 to 1, of " + names[i], rank);
    add("the share in the middle half of " + names[i], (rank.abs() < 0.5).cast<double>());
    add("the share in the upper less that in the lower tail of " + names[i],
        (rank.abs() > 0.95).select(rank.sign(), 0));
    for (Index j = std::max<Index>(0, i - most_partners); j < i; ++j) {
      add(fmt::format("the mean product of the ranks of {} and {}", names[j], names[i]),
          ranks[j] * rank);
    }
  }
  return features;
}

std::vector<TestResult> test_same_law(const Features& observed, const Features& reference,
                                      double level) {
  const double share = level / static_cast<double>(observed.size());
  std::vector<TestResult> results;
  for (std::size_t k = 0; k < observed.size(); ++k) {
    const Vector differences = observed[k].values - reference[k].values;
    TestResult test = test_symmetry(differences, share);
    // From Σd/√Σd² to the feature's own units.
    const auto n = static_cast<double>(differences.size());
    const double unit = differences.stableNorm() / n;
    const double expected = reference[k].values.mean();
    const double sd = (reference[k].values.array() - expected).matrix().stableNorm() / std::sqrt(n);
    const double scale = observed[k].moment == Moment::variance ? expected : sd;
    results.push_back({.statistic = observed[k].name,
                       .expected = expected,
                       .observed = expected + unit * test.observed,
                       .lowest = expected + unit * test.lowest,
                       .highest = expected + unit * test.highest,
                       .level = share,
                       .detectable = scale > 0 ? test.detectable * std::sqrt(n) * unit / scale : 0,
                       .moment = observed[k].moment});
  }
  return results;
}

}  // namespace bayescheck
