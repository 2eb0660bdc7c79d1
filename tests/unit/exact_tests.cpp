#include "support.hpp"
#include <bayescheck/check/transitions.hpp>
#include <bayescheck/stats/detail/budget.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

constexpr double level = 0.05;
constexpr int seeds = 2000;

double rejections(const std::function<bool(Random&)>& passes) {
  int count = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    Random random(seed, "calibration");
    count += passes(random) ? 0 : 1;
  }
  return count;
}

void expect_calibrated(const std::function<bool(Random&)>& passes) {
  EXPECT_LE(rejections(passes), binomial_interval(seeds, level, 1e-6).highest);
}

bool all_pass(const std::vector<TestResult>& results) {
  return std::ranges::all_of(results, &TestResult::passed);
}

Index successes(Random& random, Index trials, double probability) {
  Index count = 0;
  for (Index i = 0; i < trials; ++i) count += random.uniform() < probability ? 1 : 0;
  return count;
}

TEST(Calibration, Cdf) {
  expect_calibrated([](Random& r) { return test_cdf(r.normal(50), normal_cdf, level).passed(); });
}

TEST(Calibration, Gaussian) {
  const Gaussian scalar_law(0, 1);
  expect_calibrated([&](Random& r) {
    return all_pass(test_gaussian(r.normal(20).transpose(), scalar_law, level));
  });
  const Gaussian law(Vector{{1, -2}}, Matrix{{2, 1}, {1, 3}});
  expect_calibrated([&](Random& r) {
    Matrix sample(2, 5);
    for (auto column : sample.colwise()) column = law.sample(r);
    return all_pass(test_gaussian(sample, law, level));
  });
}

TEST(Calibration, ChiSquaredSum) {
  const Vector weights{{2, 0.1, -1}};
  expect_calibrated([&](Random& r) {
    return test_chi_squared_sum(weights.dot(r.normal(3, 4).rowwise().squaredNorm()) / 4, weights, 4,
                                level)
        .passed();
  });
}

TEST(Calibration, Rate) {
  expect_calibrated(
      [](Random& r) { return test_rate(successes(r, 200, 0.3), 200, 0.3, level).passed(); });
}

TEST(Calibration, SymmetryUnderHeavyTails) {
  expect_calibrated([](Random& r) {
    return test_symmetry(r.normal(50).cwiseQuotient(r.normal(50)), level).passed();
  });
}

TEST(Power, APassExcludesWhatItSays) {
  const Gaussian law(0, 1);
  const auto said = test_gaussian(Matrix::Zero(1, 100), law, level);
  EXPECT_EQ(said[0].excludes, "a mean that is off by 0.533 sd");
  EXPECT_TRUE(contains(said[1].excludes, "a variance that is 117% too large"));
  const double fewest = binomial_interval(seeds, stated_power, 1e-6).lowest;
  const auto passes = [&](double mean, double variance) {
    return [=](Random& r) {
      const Vector sample = mean + std::sqrt(variance) * r.normal(100).array();
      return all_pass(test_gaussian(sample.transpose(), law, level));
    };
  };
  EXPECT_GE(rejections(passes(0.533, 1)), fewest);
  EXPECT_GE(rejections(passes(0, 2.17)), fewest);
}

TEST(Power, EachTestRejectsItsAlternative) {
  Random random(1);
  const Vector shifted = random.normal(10'000).array() + 0.2;
  EXPECT_FALSE(test_cdf(shifted, normal_cdf, 1e-6).passed());
  EXPECT_FALSE(test_symmetry(shifted, 1e-6).passed());
  EXPECT_FALSE(test_rate(5500, 10'000, 0.5, 1e-6).passed());

  const Matrix correlated = random.normal(1000).transpose().replicate(2, 1);
  const Gaussian independent(Vector::Zero(2), Matrix::Identity(2, 2));
  EXPECT_FALSE(all_pass(test_gaussian(correlated, independent, 1e-6)));
}

TEST(ExactTests, RejectNan) {
  const Vector sample{{0.1, not_a_number, -0.1}};
  EXPECT_FALSE(test_cdf(sample, normal_cdf, level).passed());
  EXPECT_FALSE(test_symmetry(sample, level).passed());
  EXPECT_FALSE(all_pass(test_gaussian(sample.transpose(), Gaussian(0, 1), level)));
}

TEST(KernelJudges, AKernelThatNeverMovesIsInvariantButFailsItsRate) {
  Random random(1);
  const Gaussian target(Vector::Zero(2), Matrix::Identity(2, 2));
  const Transitions still = run_kernel([](const Vector& u, Random&) { return u; },
                                       [&](Random& r) { return target.sample(r); }, 1000, random);
  EXPECT_TRUE(all_pass(test_law(still, target, 1e-6)));
  EXPECT_FALSE(test_move_rate(still, 0.78, 1e-6).passed());
}

TEST(FalseAlarmBudget, AffordsItsSharesAndNoMore) {
  for (const int parts : {1, 3, 7, 10, 1000}) {
    FalseAlarmBudget budget(1e-6);
    for (int i = 0; i < parts; ++i) budget.spend(budget.share(parts));
    EXPECT_GT(budget.spent(), 0.98e-6);
    EXPECT_ERROR(budget.spend(2e-8), "overspent");
  }
}

}  // namespace
}  // namespace bayescheck
