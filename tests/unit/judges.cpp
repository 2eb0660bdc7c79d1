#include "properties/subjects.hpp"
#include "support.hpp"
#include <bayescheck/stability/shifts.hpp>
#include <bayescheck/stats/detail/distributions.hpp>
#include <bayescheck/suite/matchers.hpp>

namespace bayescheck {
namespace {

Vector normal_pair(Random& random) {
  return random.normal(2);
}

// It keeps N(0, I), but circles one way.
Vector turn(const Vector& x, Random& /*random*/) {
  return Vector{{-x[1], x[0]}};
}

TEST(Matchers, MatchRightCodeAndExplainWrongCode) {
  EXPECT_THAT(subjects::pcn, IsPosteriorSampler({.pcn = true}, {.draws = 100'000}));
  EXPECT_THAT(subjects::extended_filter, IsExtendedKalmanFilter());
  EXPECT_THAT(subjects::square_root_ensemble, IsEnsembleUpdate(EnsembleKind::square_root));
  EXPECT_THAT(turn, IsInvariantFor(normal_pair, {.draws = 50'000, .threads = 2}));
  EXPECT_THAT(turn, testing::Not(IsReversibleFor(normal_pair)));

  const Distance zero = [](const DistanceProblem& /*problem*/) { return 0.0; };
  testing::StringMatchResultListener listener;
  EXPECT_FALSE(testing::ExplainMatchResult(IsWassersteinDistance(), zero, &listener));
  EXPECT_TRUE(contains(listener.str(), "expected   3\n  observed   0"));
}

TEST(Judges, AnExceptionOrAWrongShapeIsAFinding) {
  const Judgement thrown =
      judge_distance([](const DistanceProblem&) -> double { throw std::runtime_error("boom"); });
  EXPECT_EQ(thrown.verdict, Verdict::fail);
  EXPECT_TRUE(contains(thrown.summary, "boom"));
  EXPECT_TRUE(contains(judge_filter([](const FilterProblem&) { return FilterAnswer{}; }).summary,
                       "there must be 1 means"));
  EXPECT_TRUE(contains(judge_sampler([](const SamplerProblem&) { return scalar(0); }).summary,
                       "the states must be 1 × 48"));
}

TEST(Judges, AUsersOwnKernelIsTreatedAlike) {
  const auto judge = [](const auto& error) {
    return judge_invariance([&](const Vector&, Random&) -> Vector { throw error; }, normal_pair);
  };
  EXPECT_EQ(judge(std::runtime_error("boom")).verdict, Verdict::fail);
  EXPECT_EQ(judge(Unsupported("not today")).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_invariance(turn, normal_pair, {.draws = 100}).verdict, Verdict::inconclusive);
}

// It keeps N(0, I) and the sum of the components.
TEST(Judges, AKernelMustMoveWhereverTheLawVaries) {
  const Kernel along_a_line = [](const Vector& x, Random& random) -> Vector {
    return x.mean() + random.normal() * Vector{{1, -1}}.array() / std::sqrt(2);
  };
  const Draw on_that_line = [&](Random& random) { return along_a_line(Vector::Ones(2), random); };
  EXPECT_TRUE(
      contains(judge_invariance(along_a_line, normal_pair).summary, "only 1 of 2 dimensions"));
  EXPECT_THAT(along_a_line, IsInvariantFor(on_that_line, {.draws = 5000}));
}

TEST(Judges, ShufflingTheStartsIsNoMovement) {
  const Sampler shuffled = [](SamplerProblem problem) -> Matrix {
    problem.beta = 1e-4;
    return subjects::pcn(problem).rowwise().reverse();
  };
  const Judgement judgement = judge_sampler(shuffled, {}, {.draws = 15'000, .skip = {"large"}});
  EXPECT_EQ(judgement.verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(judgement.summary, "barely move"));
}

TEST(Judges, AStateMustKeepItsBounds) {
  const Judgement judgement = judge_sampler(subjects::pcn, {}, {.draws = 1000, .with = {"bounds"}});
  EXPECT_EQ(judgement.findings.at(0).check, "the least value of x1");
  EXPECT_EQ(judgement.findings.at(0).expected, 0);
}

TEST(Judges, AFindingShowsItsProblem) {
  const auto shown = [](const Judgement& judgement) { return judgement.findings.at(0).problem; };
  const Distance blind_to_signs = [](DistanceProblem problem) {
    problem.b.points = problem.b.points.cwiseAbs();
    return subjects::distance(problem);
  };
  EXPECT_TRUE(
      contains(shown(judge_distance(blind_to_signs)), "b: points = [-1, 2], weights = [0.5, 0.5]"));
  const Filter fills_gaps = [](FilterProblem problem) {
    for (FilterStep& step : problem.steps) step.y = step.y.array().isNaN().select(0, step.y);
    return subjects::kalman_filter(problem);
  };
  EXPECT_TRUE(contains(shown(judge_filter(fills_gaps)),
                       "step 2: F = 0.8, Q = 0.25, H = 2, R = 3, y missing"));
}

TEST(Judges, TooFewDrawsAreInconclusive) {
  EXPECT_EQ(judge_sampler(subjects::pcn, {}, {.draws = 500}).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_ensemble(subjects::stochastic_ensemble, EnsembleKind::stochastic, {.draws = 500})
                .verdict,
            Verdict::inconclusive);
}

TEST(Judges, NeverSpendMoreDrawsThanAllowed) {
  Index asked = 0;
  const Sampler counting = [&](const SamplerProblem& problem) {
    asked += problem.starts.cols();
    return subjects::pcn(problem);
  };
  EXPECT_EQ(judge_sampler(counting, {}, {.draws = 20'000}).draws, asked);
  EXPECT_LE(asked, 20'000);
}

TEST(Judges, ThreadsChangeNothing) {
  const auto run = [](int threads) {
    Random random(1);
    return run_kernel(turn, normal_pair, 5000, random, threads).ends;
  };
  EXPECT_EQ(run(1), run(3));
}

TEST(Calibration, TheJudgeOfDraws) {
  constexpr int seeds = 1000;
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    Random random(seed);
    const Matrix a = random.normal(2, 100).array().exp();
    const Matrix b = random.normal(2, 100).array().exp();
    alarms += judge_draws(a, b, {"x", "y"}, {.seed = seed, .alpha = 0.05}).verdict == Verdict::fail
                  ? 1
                  : 0;
  }
  EXPECT_LE(alarms, binomial_interval(seeds, 0.05, 1e-6).highest);
}

// The priors N(0, I) and N(0, 1.2²·I) in 10 dimensions meet y = x + N(0, 9I) with y = 1.
TEST(Calibration, IntervalsForShiftsCoverTheTruth) {
  constexpr int runs = 400;
  const auto weights = [](const Matrix& x) -> Vector {
    const Vector likelihood = (-(x.array() - 1).square().colwise().sum() / 18).exp();
    return likelihood / likelihood.sum();
  };
  const double mean_shift = 1.44 / 10.44 - 0.1;
  const double sd_shift = std::sqrt(9 * 1.44 / 10.44) - std::sqrt(0.9);
  Random random(1);
  for (const bool paired : {true, false}) {
    Vector covered = Vector::Zero(2);
    for (int run = 0; run < runs; ++run) {
      const Matrix a = random.normal(10, 1000);
      const Matrix b = 1.2 * (paired ? a : random.normal(10, 1000));
      const auto [mean, sd] = quantity_shift(a.row(0), weights(a), b.row(0), weights(b), paired);
      covered[0] += std::abs(mean.difference() - mean_shift) < 1.96 * mean.error ? 1 : 0;
      covered[1] += std::abs(sd.difference() - sd_shift) < 1.96 * sd.error ? 1 : 0;
    }
    for (const double count : covered) {
      EXPECT_TRUE(test_rate(std::lround(count), runs, 0.95, 1e-4).passed())
          << count << " of " << runs;
    }
  }
}

}  // namespace
}  // namespace bayescheck
