// What the judges say about a fault, where the right words and figures are known.

#include "properties/subjects.hpp"
#include "support.hpp"
#include <bayescheck/check/calibration/detail.hpp>
#include <bayescheck/check/engine/two_samples.hpp>
#include <bayescheck/check/ensemble/detail.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>

#include <utility>

namespace bayescheck {
namespace {

const JudgeOptions ordinary{.skip = {"large"}};

TEST(Diagnosis, NamesEachWrongMixOfTheGradients) {
  const std::vector<std::tuple<double, double, const char*>> mixes{
      {0, 1, "leaves out the prior"},
      {1, 0, "leaves out the likelihood"},
      {-1, -1, "the gradient has the wrong sign"},
      {0, -1, "that of the potential alone"},
      {1, -1, "the likelihood's part"},
      {-1, 1, "the prior's part"},
      {1, 2, "counts twice"}};
  for (const auto& [prior, likelihood, name] : mixes) {
    const Sampler gradients = [a = prior, b = likelihood](const SamplerProblem& p) -> Matrix {
      if (p.link != Link::identity || !inverse(p.cov).allFinite()) throw Unsupported("");
      const Matrix misfits = (-product(p.H, p.starts)).colwise() + p.y;
      return b * product(Matrix(p.H.transpose()), product(inverse(p.R), misfits)) -
             a * product(inverse(p.cov), Matrix(p.starts.colwise() - p.mean));
    };
    EXPECT_TRUE(contains(
        judge_sampler(subjects::pcn, {.gradients = gradients}, ordinary).findings.at(0).fault,
        name));
  }
}

TEST(Diagnosis, NamesEachWrongSpreadOfASquareRootUpdate) {
  const auto fault_of = [](const std::function<Matrix(const AnalysisProblem&, Matrix)>& spread) {
    const Analysis analysis = [&](const AnalysisProblem& problem) -> Matrix {
      const Matrix right = subjects::square_root_ensemble(problem);
      const Matrix wrong = spread(problem, right);
      return wrong.colwise() + (right - wrong).rowwise().mean();
    };
    return judge_ensemble(analysis, EnsembleKind::square_root).findings.at(0).fault;
  };
  EXPECT_TRUE(contains(fault_of([](const auto& problem, const Matrix&) { return problem.members; }),
                       "are not updated"));
  EXPECT_TRUE(contains(fault_of([](const auto& /*problem*/, const Matrix& right) -> Matrix {
                         const auto n = static_cast<double>(right.cols());
                         return std::sqrt(n / (n - 1)) * right;
                       }),
                       "scaled by √N"));
}

// What the last particle loses is shared by all the others.
TEST(Diagnosis, NamesTheParticleThatLosesItsCopies) {
  const Resampler resampler = [](Vector weights, Random& random) {
    if (weights.size() > 2) weights.tail(1) /= 2;
    Vector counts = Vector::Zero(weights.size());
    for (Index copy = 0; copy < weights.size(); ++copy) {
      Index k = 0;
      double left = random.uniform() * weights.sum();
      while (k + 1 < weights.size() && (left -= weights[k]) > 0) ++k;
      ++counts[k];
    }
    return counts;
  };
  const Case even{"even", ResamplingProblem{Vector::Constant(5, 0.2)}};
  const Finding finding = judge_resampler(resampler, {.only = even}).findings.at(0);
  EXPECT_EQ(finding.check, "the mean copies of particle 5");
  EXPECT_LT(finding.observed, finding.expected);
}

TEST(Diagnosis, NamesNoFaultThatOtherProblemsContradict) {
  const auto fault_if = [](bool everywhere) {
    Matrix first;  // of the correlated priors
    const Sampler diagonal = [&](SamplerProblem problem) {
      if (first.size() == 0 && !problem.cov.isDiagonal()) first = problem.cov;
      if (everywhere || (first.size() == problem.cov.size() && first == problem.cov)) {
        problem.cov = Matrix(problem.cov.diagonal().asDiagonal());
      }
      return subjects::pcn(problem);
    };
    return judge_sampler(diagonal, {}, ordinary).findings.at(0).fault;
  };
  EXPECT_TRUE(contains(fault_if(true), "only the diagonal of the prior covariance"));
  EXPECT_EQ(fault_if(false), "");
}

// pCN for a prior that is s times too wide has noise that is s times too large.
TEST(Diagnosis, MeasuresTheSizeOfTheNoise) {
  const Sampler noisy = [](SamplerProblem problem) {
    problem.cov *= square(0.9);
    return subjects::pcn(problem);
  };
  EXPECT_EQ(judge_sampler(noisy, {.pcn = true}).findings.at(0).fault,
            "the proposal's noise is about 10% too small");
}

TEST(Diagnosis, BlamesNoAngleIfOtherProblemsAreWrongToo) {
  const auto unwrapped = [](double error) -> Filter {
    return [=](FilterProblem problem) {
      const bool has_angles = std::ranges::count(std::exchange(problem.angles, {}).y, true) > 0;
      FilterAnswer answer = subjects::kalman_filter(problem);
      if (!has_angles && answer.means.size() > 1) answer.means.back().array() += error;
      return answer;
    };
  };
  const Finding first = judge_filter(unwrapped(0), {.with = {"angles"}}).findings.at(0);
  EXPECT_TRUE(contains(first.fault, "not wrapped"));
  EXPECT_EQ(
      judge_filter(unwrapped(1), {.only = first.where, .with = {"angles"}}).findings.at(0).fault,
      "");
}

TEST(Diagnosis, NamesTheComponentThatIsWrong) {
  for (const Index wrong : {0, 1}) {
    const Sampler shifted = [=](const SamplerProblem& problem) {
      Matrix ends = subjects::pcn(problem);
      if (ends.rows() > 1) ends.row(wrong).array() += std::sqrt(problem.cov(wrong, wrong));
      return ends;
    };
    EXPECT_EQ(judge_sampler(shifted, {}, ordinary).findings.at(0).check,
              "the mean of x" + std::to_string(wrong + 1));
  }
}

TEST(Diagnosis, BlamesRoundingWhereverThePosteriorLies) {
  const Sampler rounded = [](const SamplerProblem& problem) -> Matrix {
    return subjects::pcn(problem).unaryExpr([](double x) { return std::stod(to_text(x, 3)); });
  };
  const SamplerProblem far{scalar(500), scalar(1), scalar(1), scalar(1), scalar(500)};
  const Judgement judgement = judge_sampler(rounded, {}, {.only = Case{"far from 0", far}});
  EXPECT_EQ(judgement.verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(judgement.summary, "the replies are rounded"));
}

TEST(Diagnosis, BlamesTheRoundingOfTheLargestMember) {
  const Analysis rounded = [](const AnalysisProblem& problem) -> Matrix {
    return subjects::stochastic_ensemble(problem).unaryExpr(
        [](double x) { return std::stod(to_text(x, 4)); });
  };
  const Vector centre{{1e4, 0}};
  const AnalysisProblem far{(10 * Random(1).normal(2, 50)).colwise() + centre,
                            Matrix::Identity(2, 2), Matrix::Identity(2, 2), centre};
  EXPECT_TRUE(contains(
      judge_ensemble(rounded, EnsembleKind::stochastic, {.only = Case{"far", far}}).summary,
      "the replies are rounded"));
}

// Four members cannot give as much evidence as 200 do, in the most updates that they may have.
TEST(Diagnosis, BlamesNoLargeEnsembleForWhatSmallOnesCouldHide) {
  const Analysis only_if_large = [](AnalysisProblem problem) {
    if (problem.members.cols() == 200) problem.y.array() += 0.03;
    return subjects::stochastic_ensemble(problem);
  };
  EXPECT_TRUE(contains(judge_ensemble(only_if_large, EnsembleKind::stochastic).summary,
                       "200 members; simpler problems gave too little evidence"));
}

TEST(Diagnosis, GivesATiltOnlyIfItHasThatShape) {
  const auto tilt_under = [](const RealFunction& extra) {
    const Kernel walk = [&](const Vector& x, Random& random) {
      const double y = x[0] + 2 * random.normal();
      const double rise = (square(x[0]) - square(y)) / 2 + extra(y) - extra(x[0]);
      return std::log(random.uniform()) < rise ? scalar(y) : x;
    };
    return judge_invariance(walk, [](Random& random) { return random.normal(1); })
        .findings.at(0)
        .tilt;
  };
  EXPECT_EQ(tilt_under([](double x) { return -square(x) / 4; }).value().term, "x1^2");
  EXPECT_FALSE(tilt_under([](double x) { return std::abs(x) < 0.5 ? 1 : 0; }));
  EXPECT_FALSE(tilt_under([](double x) { return x > 0 ? 1 : 0; }));
}

// The laws differ most at the cap, where their counts are 982 and 1,000. Halfway between lies the
// 992nd value, which is the 99.15% quantile.
TEST(Diagnosis, GivesTheQuantileThatDiffersMost) {
  const Vector reference = Vector::LinSpaced(1000, 1, 1000);
  const Vector capped = reference.cwiseMin(982);
  const Finding upper = judging::quantile_gap(capped, reference, "x");
  EXPECT_EQ(upper.check, "the 99.15% quantile of x");
  EXPECT_EQ(upper.expected, 992);
  EXPECT_EQ(upper.observed, 982);
}

TEST(Diagnosis, SaysHowACovarianceIsWrongAndShowsNoUnusedField) {
  const Filter inflated = [](const FilterProblem& problem) {
    FilterAnswer answer = subjects::kalman_filter(problem);
    for (Matrix& cov : answer.covs) cov *= 1.25;
    return answer;
  };
  const Finding finding = judge_filter(inflated).findings.at(0);
  EXPECT_TRUE(contains(finding.diagnosis, "the covariance at step 1. It is 25% too large."));
  EXPECT_FALSE(contains(finding.problem, "angles"));
}

TEST(Diagnosis, GivesBothShapesOfATransposedAnswer) {
  const Analysis transposed = [](const AnalysisProblem& problem) -> Matrix {
    return problem.members.transpose();
  };
  const std::string summary = judge_ensemble(transposed, EnsembleKind::square_root).summary;
  EXPECT_TRUE(contains(summary, "1 × 4"));
  EXPECT_TRUE(contains(summary, "4 × 1"));
}

TEST(Diagnosis, CountsTheNamesThatItLeavesOut) {
  EXPECT_EQ(judging::in_short(judging::component_names(6)), "x1, x2, x3, x4, x5, x6");
  EXPECT_EQ(judging::in_short(judging::component_names(9)), "x1, x2, x3, x4, x5, and 4 more");
}

Judgement judge_fit(double bias, double sd) {
  return judge_calibration([=](Random& r) {
    return Fit{.truth = {{"x", r.normal()}}, .mean = scalar(bias), .cov = scalar(square(sd))};
  });
}

TEST(Diagnosis, TellsABiasFromAWrongSdAndFromBoth) {
  const auto said = [](double bias, double sd) { return to_text(judge_fit(bias, sd)); };
  EXPECT_TRUE(contains(said(0.7, 1), "biased: too high"));
  EXPECT_FALSE(contains(said(0.7, 1), "times what its errors call for"));
  EXPECT_TRUE(contains(said(0, 0.5), "too narrow"));
  EXPECT_FALSE(contains(said(0, 0.5), "biased"));
  EXPECT_TRUE(contains(said(-1.5, 3), "too wide"));
  EXPECT_TRUE(contains(said(-1.5, 3), "biased: too low"));
}

// The chains are long enough to be thinned, and their draws are even on [7, 8].
TEST(Diagnosis, RanksTheTruthAmongAllOfAChain) {
  for (const auto& [truth, bin] : {std::pair(6.0, 0), {7.55, 5}, {9.0, 9}}) {
    const auto chain = [](Index length) -> Quantities {
      const Matrix draws = Vector::LinSpaced(length, 7, 8).transpose();
      return {{"x", draws}, {"loglik", draws}};
    };
    const Fit fit{.truth = {{"x", truth}, {"loglik", truth}}, .chains = {chain(3000), chain(3001)}};
    Random random(1);
    const judging::Tally scores = judging::FitRanker(fit, false, 1e-6).rank(fit, random);
    EXPECT_EQ(scores.observed_ranks.row(0).transpose(), Vector::Unit(10, bin));
    EXPECT_NEAR(scores.observed[0], std::clamp(truth - 7, 0.0, 1.0), bin == 5 ? 0.01 : 0);
    EXPECT_LE((scores.expected_ranks.array() - 0.1).abs().maxCoeff(), 0.02);
    EXPECT_NEAR(scores.error[0], 7.5 - truth, 0.005);
  }
}

// The datum is so distant that the noise is under a hundred roundings of the increment.
TEST(Levels, MissingPerturbationsShowBesideALargeIncrement) {
  const Matrix x = Random(1).normal(1, 200);
  judging::Perturbations perturbations({x, scalar(1), scalar(1), scalar(5e4)}, scalar(0.5), 1e-6);
  EXPECT_FALSE(perturbations.fit({x / 2 + Matrix::Constant(1, 200, 2.5e4)}));
}

}  // namespace
}  // namespace bayescheck
