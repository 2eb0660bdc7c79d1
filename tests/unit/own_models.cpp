#include "support.hpp"
#include <bayescheck/check/calibration/detail.hpp>
#include <bayescheck/check/model/judge.hpp>

#include <numbers>

namespace bayescheck {
namespace {

using judging::Misfit;

TEST(Betting, WealthIsTheMeanOfItsProducts) {
  BettingTest test(Vector{{0, -0.25}}, Vector{{0, 0.5}});
  test.add(Matrix{{0.5, -1}, {1, 0}});
  double sum = 0;
  for (double l = 0.9; l > 0.003; l /= 2) {
    sum += (1 + l / 2) * (1 - l) + (1 - l / 2) * (1 + l) + (1 + l / 3) * (1 - l / 3) +
           (1 - l) * (1 - l / 5);
  }
  EXPECT_NEAR(test.log_wealth(), std::log(sum / 36), 1e-14);
}

TEST(Betting, WeightsShareOutTheFirstWealth) {
  BettingTest weighted(2);
  BettingTest repeated(4);
  weighted.weigh(Vector{{6, 2}});
  const Matrix scores = Random(1).normal(2, 500).array().tanh() / 2 + 0.1;
  weighted.add(scores);
  repeated.add(scores({0, 0, 0, 1}, Eigen::indexing::all));
  EXPECT_NEAR(weighted.log_wealth(), repeated.log_wealth(), 1e-12);
  EXPECT_CLOSE(weighted.detectable(1, 0.01, 500), repeated.detectable(3, 0.01, 500), 1e-12);
  EXPECT_THROW(weighted.weigh(Vector{{1, 2}}), std::invalid_argument);
  EXPECT_THROW(BettingTest(2).weigh(Vector{{1, 0}}), std::invalid_argument);
}

TEST(Betting, RejectsNanAndRefusesWhatIsOutOfRange) {
  BettingTest test(1);
  test.add(Matrix::Constant(1, 5000, 1));  // a wealth far past the largest double
  EXPECT_NEAR(test.log_wealth(), 5000 * std::log(1.9) - std::log(18), 1e-9);
  BettingTest other(1);
  other.add(scalar(not_a_number));
  EXPECT_FALSE(other.result(1e-9).passed());
  EXPECT_ERROR(test.add(scalar(1.5)), "a score must be in [-1, 1]");
  EXPECT_THROW(test.add(Vector::Zero(2)), std::invalid_argument);
  EXPECT_THROW(BettingTest(scalar(0.1), scalar(0.2)), std::invalid_argument);
}

TEST(Calibration, MeanRanksAreThoseOfTheirDefinition) {
  for (const auto& [shift, scale] : {std::pair(0.0, 1.0), {0.4, 1.25}, {-1.5, 0.5}}) {
    double location = 0;
    double spread = 0;
    for (int k = -900; k <= 900; ++k) {
      const double weight =
          std::exp(-square(k / 100.0) / 2) / std::sqrt(2 * std::numbers::pi) / 100;
      const double v = std::erf((shift + scale * k / 100) / std::numbers::sqrt2);
      location += weight * (1 + v) / 2;
      spread += weight * v * v;
    }
    const Misfit found = Misfit::with_means(location, spread);
    EXPECT_NEAR(found.shift, shift, 1e-3);
    EXPECT_NEAR(found.scale, scale, 1e-3);
  }
}

// For d = 2 the F law has the CDF x/(1 + x).
TEST(Calibration, TheSlackOfTheChiSquaredGrowsWithTheDimension) {
  const auto allowed = [](Index d) {
    const judging::FitRanker ranker({{{"x", Vector::Zero(d)}}, {}, scalar(0), scalar(1)}, true,
                                    1e-6);
    return judging::allowed_by_slack(ranker.features[judging::location_of(d)], ranker.layout, 0.1);
  };
  EXPECT_NEAR(allowed(2).highest, 1.01 / 1.82 - 0.5, 1e-12);
  EXPECT_NEAR(allowed(2).lowest, 1 / 2.21 - 0.5, 1e-12);
  EXPECT_GT(allowed(10).highest, 0.127);
}

TEST(OwnModels, NoFigureDependsOnTheThreads) {
  const ModelKernel kernel = [](Random& r, Index /*steps*/) {
    return Replicate{{{"x", r.normal()}, {"loglik", 0}}, {{"x", r.normal() + 0.5}, {"loglik", 0}}};
  };
  const Inference inference = [](Random& r) {
    return Fit{.truth = {{"x", r.normal()}}, .mean = scalar(0.5), .cov = scalar(1)};
  };
  const auto texts = [&](int threads) {
    return to_text(judge_model(kernel, 1, {.threads = threads})) +
           to_text(judge_calibration(inference, {}, {.threads = threads}));
  };
  EXPECT_TRUE(contains(texts(1), "exp(0."));
  EXPECT_TRUE(contains(texts(1), "x is biased: too high"));
  EXPECT_EQ(texts(1), texts(3));
}

TEST(OwnModels, AnExceptionComesWithTheSeedThatRepeatsIt) {
  const Inference inference = [](Random& r) {
    if (r.uniform() < 0.1) throw std::runtime_error("it diverged");
    return Fit{.truth = {{"x", r.normal()}}, .mean = scalar(0), .cov = scalar(1)};
  };
  const Finding finding = judge_calibration(inference).findings.at(0);
  EXPECT_TRUE(contains(finding.diagnosis, "it diverged"));
  Random same(std::any_cast<FitRequest>(finding.where->problem).seed);
  EXPECT_THROW(inference(same), std::runtime_error);
  EXPECT_EQ(judge_calibration(inference, {}, {.only = finding.where}).summary, finding.diagnosis);
}

TEST(OwnModels, QuantitiesMustKeepTheirNames) {
  const ModelKernel kernel = [](Random& r, Index /*steps*/) {
    return Replicate{{{r.uniform() < 0.5 ? "a" : "b", 1}, {"loglik", 0}}, {}};
  };
  EXPECT_ERROR(judge_model(kernel), "other names or sizes");
}

}  // namespace
}  // namespace bayescheck
