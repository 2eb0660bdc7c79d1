#include "support.hpp"
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/detail/slopes.hpp>

namespace bayescheck {
namespace {

Curve errors(const RealFunction& f, int first = -8, int last = -1) {
  return tabulate(powers_of_ten(first, last, 2), f);
}

TEST(Rate, SeparatesExactlyFromAtLeast) {
  EXPECT_EQ(judge_rate(errors(square), 2).verdict, Verdict::pass);
  EXPECT_EQ(judge_rate(errors(square), 1).verdict, Verdict::fail);
  EXPECT_EQ(judge_rate(errors(square), 1, {.at_least = true}).verdict, Verdict::pass);
  EXPECT_EQ(judge_rate(errors(square), 3, {.at_least = true}).verdict, Verdict::fail);
}

TEST(Rate, LooksPastTheEarlyRange) {
  const Curve gain = tabulate(powers_of_ten(0, 3, 4), [](double t) { return 1 / (t + 1); });
  const RateResult result = judge_rate(gain, -1);
  EXPECT_EQ(result.verdict, Verdict::pass);
  EXPECT_GT(result.from, 10);
}

TEST(Rate, LeavesOutARoundOffFloor) {
  const auto central_difference = [](double h) {
    return std::abs((std::sin(1 + h) - std::sin(1 - h)) / (2 * h) - std::cos(1));
  };
  const RateResult result = judge_rate(errors(central_difference, -12), 2);
  EXPECT_EQ(result.verdict, Verdict::pass);
  EXPECT_TRUE(contains(result.reason, "before a floor"));
  EXPECT_EQ(judge_rate(errors(central_difference, -12), 1).verdict, Verdict::fail);
  EXPECT_NE(judge_rate(errors(central_difference, -12), 2, {.allow_floor = false}).verdict,
            Verdict::pass);
}

TEST(Rate, DoesNotMistakeALogarithmForAPower) {
  for (const int first : {-3, -8, -14, -60}) {
    const Curve curve = errors([](double h) { return -h * std::log(h); }, first);
    EXPECT_NE(judge_rate(curve, 1).verdict, Verdict::pass) << first;
  }
}

TEST(Rate, DoesNotPassAnEarlyRateThatGivesWayToASlowerOne) {
  const Curve curve = errors([](double h) { return h * h + 1e-5 * h; }, -10);
  EXPECT_EQ(judge_rate(curve, 2).verdict, Verdict::fail);
}

Curve halving(const std::vector<double>& ys) {
  Curve curve;
  for (const double y : ys) curve.push_back({std::ldexp(1, -static_cast<int>(curve.size())), y});
  return curve;
}

TEST(Rate, PassesShortTablesAsPapersPrintThem) {
  EXPECT_EQ(judge_rate(halving({9.0e-3, 2.25e-3, 5.63e-4}), 2).verdict, Verdict::pass);
  EXPECT_EQ(judge_rate(halving({3.1e-2, 9.0e-3, 2.37e-3, 6.01e-4}), 2).verdict, Verdict::pass);
  EXPECT_EQ(judge_rate(halving({3.1e-2, 9.0e-3, 2.37e-3, 6.01e-4}), 3).verdict, Verdict::fail);
}

TEST(Rate, DoesNotPassSlopesThatOnlyCrossTheTarget) {
  const Curve towards_1_9 = halving({1, std::exp2(-2.3), std::exp2(-4.4), std::exp2(-6.4)});
  EXPECT_EQ(judge_rate(towards_1_9, 2).verdict, Verdict::inconclusive);
}

TEST(Rate, AStallIsAWrongLimitUnlessAFloorExplainsIt) {
  const Curve curve = errors([](double h) { return h * h + 1e-4; }, -5, 0);
  const Curve dense = tabulate(powers_of_ten(-4, 0, 4), [](double h) { return h * h + 1e-4; });
  EXPECT_EQ(judge_rate(curve, 2).verdict, Verdict::fail);
  EXPECT_TRUE(contains(judge_rate(curve, 2).reason, "stop falling near 0.0001"));
  EXPECT_EQ(judge_rate(dense, 2, {.floor = 2e-4}).verdict, Verdict::pass);
  EXPECT_EQ(judge_rate(dense, 1, {.floor = 2e-4}).verdict, Verdict::fail);
  EXPECT_NE(judge_rate(dense, 2, {.floor = 2e-5}).verdict, Verdict::pass);
  EXPECT_NE(judge_rate(dense, 2, {.floor = 1}).verdict, Verdict::pass);
}

TEST(Rate, NeitherALuckyZeroNorAnUnstableStartCountsAsAFall) {
  EXPECT_NE(judge_rate(errors([](double h) { return std::abs(h * h - 1e-4); }, -6, 1), 2,
                       {.floor = 1e-12})
                .verdict,
            Verdict::pass);
  const auto stalling = [](double h) { return h > 5 ? 1e12 : std::abs(h * h / 100 - 1e-6); };
  EXPECT_NE(judge_rate(errors(stalling, -6, 1), 2).verdict, Verdict::pass);
  EXPECT_NE(judge_rate(halving({64, 16, 4, 1, 0, 0}), 2).verdict, Verdict::pass);
}

// The second-order fall spans only 4 decades, which is too little for round-off, in any units.
TEST(Rate, AnUnstableStartIsNoPartOfTheFall) {
  for (const double unit : {1e-20, 1.0, 1e20}) {
    const auto error = [=](double h) { return unit * (h > 5 ? 1e3 : std::max(h * h, 1e-4)); };
    EXPECT_NE(judge_rate(errors(error, -4, 1), 2).verdict, Verdict::pass) << unit;
    const auto long_fall = [=](double h) { return unit * std::max(h * h, 1e-12); };
    EXPECT_EQ(judge_rate(errors(long_fall, -8, 0), 2).verdict, Verdict::pass) << unit;
  }
}

TEST(Rate, AClimbIsNoRoundOff) {
  EXPECT_NE(judge_rate(halving({4e-5, 1e-5, 64e30, 16e30, 4e30, 1e30}), 2).verdict, Verdict::pass);
  Curve curve = errors(square, -6, 0);
  for (const auto& [last, verdict] : {std::pair(1e-10, Verdict::pass),
                                      {1e-3, Verdict::inconclusive},
                                      {2.0, Verdict::fail},
                                      {4e33, Verdict::fail}}) {
    curve.front().y = last;
    EXPECT_EQ(judge_rate(curve, 2).verdict, verdict) << last;
    EXPECT_EQ(judge_rate(curve, 2, {.floor = 1e-9}).verdict, verdict) << last;
  }
}

// The errors of the means of 16, 32, … standard normal draws, for each run.
Curve monte_carlo(Index runs, int sizes, bool nested, Random& random) {
  Curve curve;
  Vector sums = Vector::Zero(runs);
  for (int k = 0; k < sizes; ++k) {
    const double n = std::ldexp(16, k);
    if (!nested) sums.setZero();
    sums += std::sqrt(nested && k > 0 ? n / 2 : n) * random.normal(runs);
    for (const double sum : sums) curve.push_back({n, std::abs(sum) / n});
  }
  return curve;
}

TEST(Rate, HardlyEverFailsARightMonteCarloMethod) {
  Random random(1);
  int failures = 0;
  for (int k = 0; k < 6000; ++k) {
    const Curve curve = monte_carlo(1 + k % 5 * (k % 5), 3 + k % 7, k % 2 == 0, random);
    failures += judge_rate(curve, -0.5).verdict == Verdict::fail ? 1 : 0;
  }
  EXPECT_LE(failures, 6);
}

TEST(Rate, EnoughReplicatesSettleANoisyRate) {
  Random random(1);
  Curve curve = monte_carlo(100, 14, false, random);
  EXPECT_EQ(judge_rate(curve, -0.5).verdict, Verdict::pass);
  EXPECT_EQ(judge_rate(curve, -0.5).points.size(), 14);
  EXPECT_EQ(judge_rate(curve, -0.65).verdict, Verdict::fail);
  for (Point& point : curve) point.y = std::hypot(point.y, 0.004);
  EXPECT_NE(judge_rate(curve, -0.5).verdict, Verdict::pass);
}

TEST(Rate, ReplicatesShowALastErrorThatLeavesTheLine) {
  Random random(1);
  Curve curve = monte_carlo(100, 20, false, random);
  for (Point& point : std::span(curve).last(100)) point.y *= 1.9;
  EXPECT_TRUE(contains(judge_rate(curve, -0.5).reason, "the last ones leave that line"));
}

// The slopes of h²·exp(c·hᵠ) are 2 + c·q·hᵠ.
TEST(Rate, ExtrapolatesOnlySlopesThatSettleFastEnough) {
  const auto verdict = [](double c, double q) {
    const auto error = [=](double h) { return square(h) * std::exp(c * std::pow(h, q)); };
    return judge_rate(errors(error, -3, 0), 2).verdict;
  };
  EXPECT_EQ(verdict(1, 0.45), Verdict::pass);
  EXPECT_NE(verdict(0.7, 0.35), Verdict::pass);
}

TEST(Rate, FitsNestedRunsByTheirCovariance) {
  const std::vector<Level> levels{{{10, 0.4}}, {{30, 0.15}}, {{50, 0.2}}, {{400, 0.03}}};
  Matrix x(4, 2);
  Vector y(4);
  Matrix covariance(4, 4);
  for (Index i = 0; i < 4; ++i) {
    x.row(i) << 1, std::log(levels[i].x);
    y[i] = std::log(levels[i].y);
    for (Index j = 0; j <= i; ++j) covariance(i, j) = covariance(j, i) = levels[j].x / levels[i].x;
  }
  const Matrix weighted = product(Matrix(x.transpose()), inverse(covariance));
  const Matrix precision = inverse(product(weighted, x));
  const Vector line = product(precision, product(weighted, y));
  const Vector misfit = y - product(x, line);
  const double variance = misfit.dot(product(inverse(covariance), misfit).col(0)) / 2;
  const SlopeFit fit = fit_slope(levels, Noise::nested);
  EXPECT_CLOSE(fit.slope, line[1], 1e-12);
  EXPECT_CLOSE(fit.error, std::sqrt(variance * precision(1, 1)), 1e-12);
}

TEST(Rate, TrustsReplicatesOnlyIfEverySizeHasThem) {
  std::vector<Level> levels{{{1, 1}, 16, 1}, {{10, 0.3}, 16, 1}, {{100, 0.1}, 16, 1}};
  EXPECT_EQ(fit_slope(levels, Noise::independent).degrees, 1 + 3 * 16 / 8);
  levels[2].replicates = 2;
  EXPECT_EQ(fit_slope(levels, Noise::independent).degrees, 1);
}

TEST(Rate, TwoRightSlopesAfterWrongOnesMayBeChance) {
  const auto verdict = [](const std::vector<double>& slopes) {
    std::vector<double> ys{1};
    for (const double slope : slopes) ys.push_back(ys.back() * std::exp2(-slope));
    return judge_rate(halving(ys), 2).verdict;
  };
  EXPECT_EQ(verdict({2.01, 1.99}), Verdict::pass);
  EXPECT_EQ(judge_rate(halving({32, 8, 1}), 2, {.at_least = true}).verdict, Verdict::inconclusive);
  EXPECT_EQ(verdict({1.9, 1.93, 2, 1.96}), Verdict::inconclusive);
}

TEST(Rate, ASmoothBendIsNotNoise) {
  std::vector<double> ys{1};
  for (const double slope : {1.0, 1.1, 3.0}) ys.push_back(ys.back() * std::exp2(-slope));
  EXPECT_TRUE(contains(judge_rate(halving(ys), 2).reason, "have not settled"));
}

TEST(Rate, IsInconclusiveOnTooFewPoints) {
  EXPECT_EQ(judge_rate({{1, 1}, {0.1, 0.1}}, 1).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_rate({{1, 1}}, 1).verdict, Verdict::inconclusive);
}

TEST(Rate, RefusesBadData) {
  EXPECT_ERROR(judge_rate({{1, not_a_number}}, 1), "y[0] must be finite");
  EXPECT_ERROR(judge_rate(errors(square), 0), "non-zero unless the limit is given");
}

}  // namespace
}  // namespace bayescheck
