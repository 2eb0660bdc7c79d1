#include <bayescheck/check/engine/features.hpp>
#include <bayescheck/check/engine/statistical.hpp>
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

constexpr Index tests_of_a_component = 5;

// The error e at which Σd/√Σd² has the mean c·√n. The differences d have the mean e, and the
// variance κ + κ(1 + g·e)², where g is 0 for a shift and 1 for a scaling.
double error_reaching(double c, double kappa, double g) {
  const double a = 1 - square(c) * (1 + g * kappa);
  const double b = g * square(c) * kappa;
  return a > 0 ? (b + std::sqrt(square(b) + 2 * a * square(c) * kappa)) / a : infinity;
}

// κ for a shift. It is 1 under one law, but outliers that the reference lacks raise it, and can
// hide any error in the mean. Where the reference has wild tails of its own, the ranks find a
// shift.
double excess_noise(const Vector& differences, const Eigen::ArrayXd& reference) {
  constexpr double chance = 1.4;
  const Vector centred = reference - reference.mean();
  const double kurtosis =
      static_cast<double>(centred.size()) * centred.stableNormalized().cwiseAbs2().squaredNorm();
  if (!(kurtosis < 50)) return 1;
  return std::max(1.0, square(differences.stableNorm() / centred.stableNorm()) / 2 / chance);
}

// Of the products of two columns, the one whose mean differs most between the upper half of the
// rows and the lower. It has its share of the level among all pairs.
TestResult compare_correlations(Matrix scores, const char* statistic, const Names& names,
                                double level) {
  constexpr Index block = 256;  // so that memory stays linear in the dimension
  const Index n = scores.rows() / 2;
  const Index d = scores.cols();
  for (auto column : scores.colwise()) {
    column = std::sqrt(2 * n) * (column.array() - column.mean()).matrix().normalized();
  }
  double widest = -1;
  std::array<Index, 2> pair{0, 1};
  for (Index first = 0; first < d; first += block) {
    Matrix rows = scores.middleCols(first, std::min(block, d - first)).transpose();
    rows.rightCols(n) *= -1;
    const Matrix gaps = product(rows, scores.rightCols(d - first))
                            .cwiseAbs()
                            .triangularView<Eigen::StrictlyUpper>();
    Index i = 0;
    Index j = 0;
    if (gaps.maxCoeff(&i, &j) > std::max(widest, 0.0)) {
      widest = gaps(i, j);
      pair = {first + i, first + j};
    }
  }
  const Eigen::ArrayXd products = scores.col(pair[0]).cwiseProduct(scores.col(pair[1]));
  return compare_means(fmt::format("{} {} and {}", statistic, names[pair[0]], names[pair[1]]),
                       products.head(n), products.tail(n),
                       2 * level / static_cast<double>(d * (d - 1)));
}

}  // namespace

Names component_names(Index count) {
  Names names;
  for (Index i = 1; i <= count; ++i) names.push_back(fmt::format("x{}", i));
  return names;
}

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

TestResult compare_means(const std::string& name, const Eigen::ArrayXd& observed,
                         const Eigen::ArrayXd& reference, double level, Moment moment) {
  const Vector differences = observed - reference;
  const TestResult test = test_symmetry(differences, level);
  // From Σd/√Σd² to the feature's own units.
  const auto n = static_cast<double>(differences.size());
  const double unit = differences.stableNorm() / n;
  const double expected = reference.mean();
  TestResult result{.statistic = name,
                    .expected = expected,
                    .observed = expected + unit * test.observed,
                    .lowest = expected + unit * test.lowest,
                    .highest = expected + unit * test.highest,
                    .level = level,
                    .moment = moment};
  if (moment == Moment::mean) {
    result.detectable = error_reaching(test.detectable, excess_noise(differences, reference), 0);
  }
  if (moment == Moment::variance && expected > 0) {
    const double kappa = n * square(2 * unit / (expected + result.observed)) / 2;
    result.detectable = error_reaching(test.detectable, kappa, 1);
  }
  return result;
}

std::vector<TestResult> test_same_law(const Matrix& observed, const Matrix& reference,
                                      const Names& names, double level) {
  const Index n = observed.cols();
  const Index d = observed.rows();
  const double for_pairs = d > 1 ? level / 4 : 0;
  const double share = (level - for_pairs) / static_cast<double>(tests_of_a_component * d);
  std::vector<TestResult> results;
  Matrix ranks(2 * n, d);
  for (Index i = 0; i < d; ++i) {
    const auto add = [&](const char* name, const Eigen::ArrayXd& pooled, Moment moment) {
      results.push_back(
          compare_means(name + names[i], pooled.head(n), pooled.tail(n), share, moment));
    };
    Eigen::ArrayXd x(2 * n);
    x << observed.row(i).transpose(), reference.row(i).transpose();
    ranks.col(i) = x.hasNaN() ? Eigen::ArrayXd(0 * x) : ranks_among(x, 63) / 63 - 1;
    const auto rank = ranks.col(i).array();
    add("the mean of ", x, Moment::mean);
    add("the variance of ", (x - x.mean()).square(), Moment::variance);
    add("the mean rank of ", rank, Moment::other);
    add("the middle half of ", (rank.abs() < 0.5).cast<double>(), Moment::other);
    add("the tails of ", (rank.abs() > 0.95).select(rank.sign(), 0), Moment::other);
  }
  if (d > 1) {
    results.push_back(compare_correlations(ranks, "the rank correlation of", names, for_pairs / 2));
    results.push_back(compare_correlations(
        ranks.cwiseAbs(), "the rank correlation of the distances from their medians of", names,
        for_pairs / 2));
  }
  return results;
}

std::pair<Finding, double> quantile_gap(Vector observed, Vector reference,
                                        const std::string& name) {
  std::sort(observed.begin(), observed.end());
  std::sort(reference.begin(), reference.end());
  const auto n = static_cast<double>(observed.size());
  double widest = 0;
  Index place = 0;
  for (const Vector* cuts : {&observed, &reference}) {
    for (const double cut : *cuts) {
      const Index a = std::upper_bound(observed.begin(), observed.end(), cut) - observed.begin();
      const Index b = std::upper_bound(reference.begin(), reference.end(), cut) - reference.begin();
      const auto both = static_cast<double>(a + b);
      const double gap =
          static_cast<double>(std::abs(a - b)) / std::sqrt(both - square(both) / 2 / n);
      if (gap > widest) std::tie(widest, place) = std::pair(gap, (a + b) / 2);
    }
  }
  const double level = 100 * (static_cast<double>(place) + 0.5) / n;
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(std::min(level, 100 - level))));
  return {{fmt::format("the {:.{}f}% quantile of {}", level, decimals, name), reference[place],
           observed[place], ""},
          widest};
}

std::optional<Finding> difference_in_law(const Matrix& observed, const Matrix& reference,
                                         const Names& names, const std::vector<TestResult>& tests) {
  const auto pairs = tests.begin() + tests_of_a_component * observed.rows();
  const auto worst = std::ranges::max_element(tests.begin(), pairs, {}, &TestResult::load);
  if (worst->passed()) {
    const auto failed = std::find_if_not(pairs, tests.end(), std::mem_fn(&TestResult::passed));
    return failed == tests.end() ? std::nullopt : std::optional(finding_of(*failed, ""));
  }
  const Index i = (worst - tests.begin()) / tests_of_a_component;
  const TestResult& mean = tests[tests_of_a_component * i];
  const TestResult& variance = tests[tests_of_a_component * i + 1];
  if (!observed.row(i).allFinite()) return finding_of(mean, "A draw is not a finite number.");
  if (std::max(mean.load(), variance.load()) < 0.7) {
    return quantile_gap(observed.row(i), reference.row(i), names[i]).first;
  }
  if (mean.load() >= variance.load()) return finding_of(mean, "");
  const auto own = [&](const Matrix& x) {
    return (x.row(i).array() - x.row(i).mean()).square().mean();
  };
  return Finding{variance.statistic, own(reference), own(observed), ""};
}

}  // namespace bayescheck::judging
