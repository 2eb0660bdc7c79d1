// The test of a log-density against its simulator.

#include <bayescheck/check/density/judge.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>

namespace bayescheck {
namespace {

// A rate ~ Exp(1), the number k of successes before a failure at even odds, and y ~ N(k·rate, 1).
JointDraw draw_rate_and_count(Random& random) {
  const double rate = -std::log(random.uniform());
  const double k = std::floor(-std::log2(random.uniform()));
  return {{{"rate", rate}, {"k", k}}, {{"y", k * rate + random.normal()}}};
}

LogPosterior with_prior_mean(double mean) {
  return [=](const Quantities& params, const Quantities& data) {
    const double rate = number_in(params, "rate");
    const double k = number_in(params, "k");
    if (rate < 0 || k < 0) return -infinity;
    return -rate / mean - k * std::log(2) - square(number_in(data, "y") - k * rate) / 2;
  };
}

PROPERTY(Density, KeepsItsLevel,
         .statement =
             "Of a simulated point and a symmetric proposal from it, each is the simulated "
             "one with odds in proportion to its density. A test of that, whose steps "
             "adapt, fails a right density with a probability under its level.",
         .source = "Barker (1965), Australian Journal of Physics 18; docs/density.md",
         .evidence = Evidence::statistical) {
  constexpr double alpha = 0.05;
  const Index runs = scaled_by_effort(300);
  const auto failures = [](double mean, Index count) {
    Index failed = 0;
    for (Index run = 0; run < count; ++run) {
      const JudgeOptions options{.seed = random_stream().bits(), .alpha = alpha, .draws = 6000};
      const Judgement judgement =
          judge_density(with_prior_mean(mean), draw_rate_and_count, {}, options);
      failed += judgement.verdict == Verdict::fail ? 1 : 0;
    }
    return failed;
  };
  TestResult alarms = test_rate(failures(1, runs), runs, alpha, level_for(1));
  alarms.lowest = 0;  // the level is only a bound
  expect_passes("false alarms at α = 0.05", alarms);
  expect_equal("control: of 5 runs, those that fail a prior with twice the mean", failures(2, 5),
               5);
}

}  // namespace
}  // namespace bayescheck
