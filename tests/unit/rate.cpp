#include "support.hpp"
#include <bayescheck/stats/rate.hpp>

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

TEST(Rate, IsInconclusiveOnTooFewPoints) {
  EXPECT_EQ(judge_rate({{1, 1}, {0.1, 0.1}}, 1).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_rate({{1, 1}}, 1).verdict, Verdict::inconclusive);
}

TEST(Rate, RefusesBadData) {
  EXPECT_ERROR(judge_rate({{1, 1}, {1, 2}}, 1), "1 is repeated");
  EXPECT_ERROR(judge_rate({{1, not_a_number}}, 1), "y[0] must be finite");
  EXPECT_ERROR(judge_rate(errors(square), 0), "non-zero unless the limit is given");
}

}  // namespace
}  // namespace bayescheck
