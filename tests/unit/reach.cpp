// What the judges send and bet on: a fault in any one of these places must show.

#include "properties/subjects.hpp"
#include "support.hpp"
#include <bayescheck/check/calibration/detail.hpp>
#include <bayescheck/check/model/detail.hpp>
#include <bayescheck/core/dense.hpp>

#include <map>

namespace bayescheck {
namespace {

TEST(Reach, OfTheSamplersStepCounts) {
  for (const Index steps : {1, 2, 4}) {
    const Sampler shifted = [=](const SamplerProblem& problem) -> Matrix {
      return subjects::pcn(problem).array() + (problem.steps == steps ? 3 : 0);
    };
    EXPECT_EQ(judge_sampler(shifted, {.reversible = true}).verdict, Verdict::fail) << steps;
  }
}

TEST(Reach, OfASamplerThatFreezesInManyDimensionsEndsSoon) {
  Index draws = 0;
  const Sampler freezing = [&](const SamplerProblem& problem) {
    if (problem.mean.size() != 48) return subjects::pcn(problem);
    draws += problem.starts.cols();
    return problem.starts;
  };
  EXPECT_EQ(judge_sampler(freezing).verdict, Verdict::pass);
  EXPECT_TRUE(draws > 400 && draws < 1000) << draws;
}

TEST(Reach, OfAControlInTinyUnits) {
  const Filter uncontrolled = [](FilterProblem problem) {
    problem.controls.clear();
    return subjects::kalman_filter(problem);
  };
  const Matrix one = scalar(1);
  const FixedModel model{scalar(0), one, one, one, one, one, scalar(1e-12)};
  EXPECT_EQ(judge_fixed_filter(uncontrolled, model).verdict, Verdict::fail);
}

TEST(Reach, OfTheGradientsThroughALink) {
  const auto judge = [](bool with_slopes) {
    const Sampler gradients = [=](const SamplerProblem& p) {
      Matrix all = p.starts;
      for (auto x : all.colwise()) {
        const Vector misfit = product(inverse(p.R), p.y - product(p.H, apply_link(p.link, x)));
        Vector pull = product(Matrix(p.H.transpose()), misfit);
        if (with_slopes) pull.array() *= link_slopes(p.link, x).array();
        x = pull - product(inverse(p.cov), x - p.mean);
      }
      return all;
    };
    const SamplerProblem bent{scalar(0), scalar(2), scalar(1), scalar(1), scalar(1), Link::tanh};
    return judge_sampler(subjects::pcn, {.gradients = gradients}, {.only = Case{"tanh", bent}});
  };
  EXPECT_EQ(judge(true).verdict, Verdict::pass);
  EXPECT_TRUE(contains(judge(false).findings.at(0).fault, "leaves out the slope of the link"));
}

TEST(Reach, OfEitherHalfOfAParticleSmoother) {
  for (const bool gives_means : {true, false}) {
    const Filter doubled = [=](const FilterProblem& problem) {
      FilterAnswer answer = subjects::kalman_filter(problem);
      answer.means[0][0] *= 1 + 1e-3 * Random(problem.seed).normal();  // it must use its seed
      for (Vector& mean : answer.smoothed_means) mean *= 2;
      for (Matrix& cov : answer.smoothed_covs) cov *= 2;
      gives_means ? answer.smoothed_covs.clear() : answer.smoothed_means.clear();
      return answer;
    };
    EXPECT_TRUE(contains(judge_particle_filter(doubled).findings.at(0).check, "smoothed"));
  }
}

// The second state is last step's first, and so has no variance at the start.
TEST(Reach, OfTheSeriesForAFixedModel) {
  const Matrix first{{1, 0}, {0, 0}};
  Vector longest;
  const Filter watched = [&](const FilterProblem& problem) {
    Vector data(problem.steps.size());
    std::ranges::transform(problem.steps, data.begin(), [](const auto& step) { return step.y[0]; });
    if (data.size() > longest.size() && data.allFinite()) longest = data;
    return subjects::kalman_filter(problem);
  };
  judge_fixed_filter(watched, {Vector::Zero(2), first, Matrix{{0.5, 0}, {1, 0}}, first,
                               Matrix{{1, 0}}, scalar(1)});
  EXPECT_GT(longest.size(), 20);
  EXPECT_TRUE(longest.minCoeff() < 0 && longest.maxCoeff() > 0);
}

TEST(Reach, OfThePooledBets) {
  const auto pools = [](const Quantities& parameters) {
    Fit fit{.truth = parameters};
    fit.truth.push_back({"loglik", 0});
    fit.chains = {fit.truth, fit.truth};
    return std::ranges::count(judging::FitRanker(fit, false, 1e-6).features, "the parameters",
                              [](const judging::Feature& feature) { return feature.rows.name; });
  };
  EXPECT_EQ(pools({{"a", 1}}), 0);
  EXPECT_EQ(pools({{"a", Vector::Ones(3)}}), 0);  // which has a pool under its own name
  EXPECT_EQ(pools({{"a", 1}, {"b", 1}}), 2);
  EXPECT_EQ(pools({{"a", Vector::Ones(3)}, {"b", 1}}), 2);
}

// Eight times the steps give 6 times the mean square jump, where 7.2 would be slow.
TEST(Reach, AKernelCountsAsSlowUntilItsLongJumpsAreKnown) {
  const Matrix starts = Vector::LinSpaced(2000, 0, 1).transpose();
  const auto jumping = [](const Matrix& from, double size) {
    judging::Movement movement;
    const Transitions moved{from, from.array() + size};
    movement.add(moved, moved, 0);
    return movement;
  };
  const judging::Movement usual = jumping(starts, 0.01);
  EXPECT_TRUE(usual.is_slow(0));
  EXPECT_FALSE(usual.levels_off(0, {}));
  EXPECT_FALSE(usual.levels_off(0, jumping(starts.leftCols(5), 0.01 * std::sqrt(6))));
  EXPECT_TRUE(usual.levels_off(0, jumping(starts, 0.01 * std::sqrt(6))));
  EXPECT_FALSE(usual.levels_off(0, jumping(starts, 0.01 * std::sqrt(7))));
}

TEST(Reach, OfTheGaussianTestsDiagonals) {
  const auto tests = test_gaussian(Matrix{{3}, {1}}, Gaussian::standard(2), 0.01);
  std::map<std::string, double> observed;
  for (const TestResult& test : tests) observed[test.statistic] = test.observed;
  EXPECT_CLOSE(observed.at("whitened mean of z1 + z2"), std::sqrt(8), 1e-15);
  EXPECT_CLOSE(observed.at("whitened mean of z1 − z2"), std::sqrt(2), 1e-15);
}

}  // namespace
}  // namespace bayescheck
