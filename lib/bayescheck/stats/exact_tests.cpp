#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/detail/distributions.hpp>
#include <bayescheck/stats/exact_tests.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

constexpr double miss = 1 - stated_power;

void check_level(const Require& require, double level) {
  require.that(level > 0 && level < 1, "level", level, "in (0, 1)");
}

// Unlike std::max, it keeps a NaN from either side.
double larger(double a, double b) {
  return std::isnan(b) || b > a ? b : a;
}

// The tests of the mean and the mean square of n standard normal draws, with nothing observed yet.
std::vector<TestResult> standard_normal_tests(double n, double level) {
  std::vector<TestResult> results;
  const double mean_limit = normal_upper_quantile(level / 2) / std::sqrt(n);
  const double detectable = mean_limit + normal_upper_quantile(miss) / std::sqrt(n);
  results.push_back({.statistic = "whitened mean",
                     .expected = 0,
                     .observed = not_a_number,
                     .lowest = -mean_limit,
                     .highest = mean_limit,
                     .level = level,
                     .excludes = fmt::format("a mean that is off by {} sd", to_text(detectable, 3)),
                     .detectable = detectable,
                     .moment = Moment::mean});

  const Interval accepted = chi_squared_interval(n, level / 2);
  const Interval likely = chi_squared_interval(n, miss);
  results.push_back(
      {.statistic = "whitened variance",
       .expected = 1,
       .observed = not_a_number,
       .lowest = accepted.lowest / n,
       .highest = accepted.highest / n,
       .level = level,
       .excludes = fmt::format("a variance that is {}% too large or {}% too small",
                               to_text(100 * (accepted.highest / likely.lowest - 1), 3),
                               to_text(100 * (1 - accepted.lowest / likely.highest), 3)),
       .detectable = accepted.highest / likely.lowest - 1,
       .moment = Moment::variance});
  return results;
}

}  // namespace

double TestResult::load() const {
  if (std::isnan(observed)) return infinity;
  return observed == expected ? 0
                              : std::abs((observed - expected) /
                                         ((observed < expected ? lowest : highest) - expected));
}

TestResult test_cdf(Vector sample, const RealFunction& cdf, double level) {
  const Require require("test_cdf");
  require.some("the size of sample", sample.size());
  check_level(require, level);
  const auto n = static_cast<double>(sample.size());
  double gap = not_a_number;
  if (sample.allFinite()) {
    std::sort(sample.begin(), sample.end());
    gap = 0;
    for (Index i = 0; i < sample.size(); ++i) {
      const double above = cdf(sample[i]) - static_cast<double>(i) / n;
      gap = larger(gap, larger(above, 1 / n - above));
    }
  }
  const double limit = std::sqrt(std::log(2 / level) / (2 * n));
  return {.statistic = "largest gap between CDFs",
          .expected = 0,
          .observed = gap,
          .lowest = 0,
          .highest = limit,
          .level = level,
          .excludes =
              "a CDF that is off by " + to_text(limit + std::sqrt(-std::log(miss) / (2 * n)), 3)};
}

std::vector<TestResult> test_gaussian(const Matrix& sample, const Gaussian& law, double level) {
  const Require require("test_gaussian");
  require.some("the number of columns of sample", sample.cols());
  check_level(require, level);
  const Matrix z = law.whiten(sample);
  const Index d = z.rows();
  const double share = level / static_cast<double>(2 * d * d);  // d axes and d(d − 1) diagonals

  const auto n = static_cast<double>(z.cols());
  const Vector means = z.rowwise().mean();
  const Matrix squares = product(z, Matrix(z.transpose())) / n;
  const std::vector<TestResult> blank = standard_normal_tests(n, share);

  std::vector<TestResult> results;
  const auto add = [&](const std::string& direction, double mean, double mean_square) {
    for (const TestResult& test : blank) {
      results.push_back(test);
      results.back().statistic += direction;
      results.back().observed = test.moment == Moment::mean ? mean : mean_square;
    }
  };
  for (Index i = 0; i < d; ++i) {
    add(d == 1 ? "" : fmt::format(" of z{}", i + 1), means[i], squares(i, i));
    for (Index j = 0; j < i; ++j) {
      for (const double sign : {1, -1}) {
        add(fmt::format(" of z{} {} z{}", j + 1, sign > 0 ? "+" : "−", i + 1),
            (means[j] + sign * means[i]) / std::numbers::sqrt2,
            (squares(j, j) + squares(i, i)) / 2 + sign * squares(i, j));
      }
    }
  }
  return results;
}

TestResult test_rate(Index count, Index trials, double probability, double level) {
  const Require require("test_rate");
  const auto n = static_cast<double>(trials);
  require.some("trials", trials);
  require.between("count", static_cast<double>(count), 0, n);
  require.between("probability", probability, 0, 1);
  check_level(require, level);
  const Interval accepted = binomial_interval(n, probability, level / 2);
  const Interval unseen = binomial_rates_reaching(n, accepted, miss);
  return {.statistic = "rate",
          .expected = probability,
          .observed = static_cast<double>(count) / n,
          .lowest = accepted.lowest / n,
          .highest = accepted.highest / n,
          .level = level,
          .excludes = fmt::format("a rate outside [{}, {}]", to_text(unseen.lowest, 4),
                                  to_text(unseen.highest, 4))};
}

TestResult test_symmetry(const Vector& differences, double level) {
  const Require require("test_symmetry");
  require.some("the size of differences", differences.size());
  check_level(require, level);
  const double limit = hoeffding_limit(level);
  const double detectable =
      (limit + normal_upper_quantile(miss)) / std::sqrt(static_cast<double>(differences.size()));
  return {.statistic = "Σd/√Σd²",
          .expected = 0,
          .observed = differences.allFinite() ? differences.stableNormalized().sum() : not_a_number,
          .lowest = -limit,
          .highest = limit,
          .level = level,
          .excludes = fmt::format("a mean difference of about {} of its root mean square",
                                  to_text(detectable, 3)),
          .detectable = detectable};
}

TestResult test_chi_squared_sum(double observed, const Vector& weights, Index degrees,
                                double level) {
  const Require require("test_chi_squared_sum");
  require.some("the number of weights", weights.size());
  require.some("degrees", degrees);
  check_level(require, level);
  const double x = std::log(2 / level) / static_cast<double>(degrees);
  const auto reach = [&](double largest) {
    return 2 * weights.norm() * std::sqrt(x) + 2 * std::max(largest, 0.0) * x;
  };
  return {.statistic = "mean square",
          .expected = weights.sum(),
          .observed = observed,
          .lowest = weights.sum() - reach(-weights.minCoeff()),
          .highest = weights.sum() + reach(weights.maxCoeff()),
          .level = level,
          .excludes = ""};
}

}  // namespace bayescheck
