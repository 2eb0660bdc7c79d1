// The scores of ranks: their means, their effects, and what counts as a tie.

#include "support.hpp"
#include <bayescheck/check/engine/average.hpp>
#include <bayescheck/check/engine/two_samples.hpp>
#include <bayescheck/check/judges.hpp>

namespace bayescheck::judging {
namespace {

// The midpoints of n equal parts of a law.
Matrix quantiles_of(const RealFunction& quantile, Index n) {
  const auto size = static_cast<double>(n);
  return Vector::LinSpaced(n, 0.5 / size, 1 - 0.5 / size).unaryExpr(quantile).transpose();
}

double normal_quantile_at(double p) {
  return -normal_upper_quantile(p);
}

TEST(Ranks, FeaturesKeepTheirRangeAndHaveTheirNormalMeans) {
  const Features features = features_of(Layout(Names{"a", "b"}));
  const Matrix z = quantiles_of(normal_quantile_at, 400);
  Matrix grid(2, z.size() * z.size());
  grid << z.replicate(1, z.size()), z.replicate(z.size(), 1).reshaped().transpose();
  grid.row(1) = 0.6 * grid.row(0) + 0.8 * grid.row(1);
  const Matrix values = values_of(features, grid.unaryExpr(&normal_cdf));
  EXPECT_EQ(features.size(), 2 * 7 + 2 + 1U);
  EXPECT_TRUE(values.minCoeff() >= 0 && values.maxCoeff() <= 1);
  EXPECT_LE((values.rowwise().mean() - normal_means(features, Matrix{{1, 0.6}, {0.6, 1}}))
                .cwiseAbs()
                .maxCoeff(),
            5e-4);
}

// Errors are planted in the law itself. No stated effect may be larger than the real one.
TEST(Ranks, EffectsMatchErrorsPlantedInSeveralLaws) {
  struct Law {
    RealFunction quantile;
    double sd;
    double most;  // the ratio of the real effect of a shift to the stated one
  };
  const Layout layout(Names{"x"});
  const Features features = features_of(layout, true);
  for (const auto& [quantile, sd, most] :
       {Law{normal_quantile_at, 1, 1.1},
        {[](double p) { return p; }, std::sqrt(1.0 / 12), 1.1},
        {[](double p) { return std::log(p / (1 - p)); }, 1.814, 1.2},
        {[](double p) { return std::tan(3.14159265358979 * (p - 0.5)); }, 2, 1.3}}) {
    const RankMap rank(quantiles_of(quantile, 512), 1e-12);
    const Matrix x = quantiles_of(quantile, 20'000);
    const auto change = [&](const Matrix& moved) -> Vector {
      return (values_of(features, rank(moved)) - values_of(features, rank(x))).rowwise().mean();
    };
    Scores scores = scores_of(features, layout, false);
    set_effects(scores, layout, 0, rank.sensitivity(0));
    const double of_shift = change(x.array() + 0.2 * sd)[0] / scores[0].effect(0.2);
    const double of_stretch =
        change(std::sqrt(1.3) * (x.array() - x.mean()) + x.mean())[1] / scores[1].effect(0.3);
    EXPECT_TRUE(of_shift >= 1 && of_shift <= most) << of_shift;
    EXPECT_TRUE(of_stretch >= 0.97 && of_stretch <= 1.7) << of_stretch;
  }
}

TEST(Ranks, AMapIsContinuousAndEndsOneRangeBeyondItsKnots) {
  const RankMap rank(Vector::LinSpaced(16, 0, 15).transpose(), 0);  // with knots at 4 and 12
  const double low = 4.5 / 16;
  const double high = 12.5 / 16;
  EXPECT_CLOSE(rank(Matrix{{-5, 0, 4, 6, 12, 14, 21}}),
               (Matrix{{0, low / 2, low, low + 0.125, high, high + (1 - high) / 4, 1}}), 1e-15);
  const RankMap coin(quantiles_of([](double p) { return p < 0.1 ? 1 : 0; }, 160), 0);
  EXPECT_CLOSE(coin.sensitivity(0).to_shift, 0.95 * std::sqrt(3 * 0.1 * 0.9), 1e-12);
  EXPECT_EQ(coin.sensitivity(0).to_variance, 0);
}

TEST(Rounding, ClearsOnlyNoiseInRowsThatCanBeZero) {
  Matrix before{{2, 3}, {0, 1e-3}, {1e-20, 2e-20}};
  Matrix after{{2, 3}, {4e-16, -1e-9}, {3e-20, 1e-20}};
  Rounding rounding;
  rounding.clean({&before, &after}, 3);
  EXPECT_EQ(after, (Matrix{{2, 3}, {0, -1e-9}, {3e-20, 1e-20}}));
  EXPECT_EQ(rounding.share(), 1e-12);
  after.row(0) << 2.1F, 3.1;  // a double is a float by chance
  rounding.clean({&after}, 3);
  EXPECT_EQ(rounding.share(), 1e-12);
  after(0, 1) = 3;
  rounding.clean({&after}, 3);
  EXPECT_EQ(after(1, 1), 0);
  EXPECT_EQ(rounding.share(), 1e-6);
}

TEST(Residuals, AreThoseOfARegressionUnlessTheySayNothingNew) {
  Random random(1);
  const Matrix z = random.normal(4, 2000);
  Matrix x(5, 2000);  // a close pair, a lone one, and two that sum to 1
  x << 1000 * z.row(0), 1000 * z.row(0) + z.row(1), z.row(2), z.row(3), 1 - z.row(3).array();
  Layout layout(component_names(5));
  Residuals residuals(layout);
  EXPECT_TRUE(residuals.appended_to(x).bottomRows(5).isZero(0));
  residuals.fit(x, 1e-12);
  const Matrix all = residuals.appended_to(x);
  EXPECT_EQ(layout.rows(), 10);
  EXPECT_CLOSE(all.row(6), z.row(1), 0.1);
  EXPECT_TRUE(all.bottomRows(3).isZero(0));
}

// The mean is 0 and the variance is 0.0135, but the median is at −0.03.
TEST(Averages, ASkewedErrorWithNoBiasPasses) {
  const auto begin = [](Trial& trial) {
    return std::make_unique<AverageExperiment>([&trial] {
      const double error = trial.random.uniform() < 1.0 / 16 ? 0.45 : -0.03;
      return Outputs{{"x", error, 0, 1, 0.0135, Moment::mean}};
    });
  };
  EXPECT_EQ(examine({.cases = {{"skew"}}, .begin = begin, .measured = "x"}, {.draws = 30'000'000})
                .verdict,
            Verdict::pass);
}

TEST(Kernels, ARareMoveIsNeverAFailure) {
  const auto judge = [](Index d, double rate, Index draws) {
    const Kernel scan = [=](Vector x, Random& r) {
      if (r.uniform() < rate) x[static_cast<Index>(r.bits() % d)] = r.normal();
      return x;
    };
    return judge_invariance(scan, [=](Random& r) { return r.normal(d); }, {.draws = draws}).verdict;
  };
  EXPECT_EQ(judge(200, 1, 600), Verdict::inconclusive);
  EXPECT_EQ(judge(1, 1e-4, 200'000), Verdict::inconclusive);
  EXPECT_EQ(judge(1, 0, 200'000), Verdict::fail);
  EXPECT_EQ(judge(1, 0.02, 60'000), Verdict::pass);
}

TEST(Filters, AModelWithNoAnswerIsRefused) {
  const Filter unasked = [](const FilterProblem& /*problem*/) { return FilterAnswer{}; };
  EXPECT_THROW(judge_fixed_filter(
                   unasked, {scalar(0), scalar(0), scalar(1), scalar(0), scalar(1), scalar(0)}),
               std::invalid_argument);
}

// Most of this law lies in a narrow core, so its ranks answer far less to a stretch.
TEST(Fits, AStatedStretchIsCaughtWhateverTheLaw) {
  const auto judge = [](double core, double variance) {
    const Inference inference = [=](Random& r) {
      const auto draws = [&](Index count, double factor) -> Quantities {
        const auto draw = [&] { return factor * r.normal() * (r.uniform() < 0.7 ? core : 1); };
        return {{"x", Matrix::NullaryExpr(1, count, draw)}, {"loglik", Matrix::Zero(1, count)}};
      };
      return Fit{draws(1, 1), {draws(40, std::sqrt(variance)), draws(40, std::sqrt(variance))}};
    };
    return judge_calibration(inference, {.fits = 1200});
  };
  const double of_normal = judge(1, 1).cases[0].excludes.value().variance;
  const double of_core = judge(1e-3, 1).cases[0].excludes.value().variance;
  EXPECT_TRUE(of_normal < 0.75 && of_core > 2 * of_normal) << of_normal << " " << of_core;
  for (const auto& [core, stretch] : {std::pair(1.0, of_normal), {1e-3, of_core}}) {
    EXPECT_EQ(judge(core, 1 + stretch).verdict, Verdict::fail);
    EXPECT_EQ(judge(core, 1 / (1 + stretch)).verdict, Verdict::fail);
  }
}

// The variance of x₂ − x₁ is rounded away.
TEST(Fits, ACovarianceInSinglePrecisionMayLoseItsNarrowestDirection) {
  const Inference coarse = [](Random& r) {
    const Vector x = std::sqrt(0.7) * r.normal(3);
    const double v = 0.7F;
    return Fit{.truth = {{"x", Vector{{x[0], x[0] + 2e-4 * x[1], x[2]}}}, {"loglik", 0}},
               .mean = Vector::Zero(3),
               .cov = Matrix{{v, v, 0}, {v, v, 0}, {0, 0, v}},
               .draws = {{"loglik", 0}}};
  };
  EXPECT_EQ(judge_calibration(coarse).verdict, Verdict::pass);
}

TEST(Ranks, ReversalScoresChangeSignWithTheDirection) {
  const Matrix u{{0.75}, {0.25}, {1.0}};
  const Matrix w{{1.0}, {0.75}, {0.5}};
  EXPECT_EQ(reversal_values({u, w}), -reversal_values({w, u}));
  EXPECT_EQ(reversal_values({u, w}), (Vector{{0.125, 0.375, -0.5, -0.125, -0.25, 0}}));
  EXPECT_EQ(reversal_scores(Layout(component_names(3))).at(4).name,
            "the asymmetry between start and end of x2 and x3");
  const Matrix many = Matrix::Zero(40, 1);
  EXPECT_EQ(std::ssize(reversal_scores(Layout(component_names(40)))),
            reversal_values({many, many}).rows());
}

// A slack's limits are the means of the scores under its two extreme laws.
TEST(Ranks, ASlackAllowsJustItsOwnErrors) {
  const Features features = features_of(Layout(Names{"x"}), true);
  const auto means = [&](const Misfit& misfit) -> Vector {
    const Matrix x = misfit.shift + misfit.scale * quantiles_of(normal_quantile_at, 4000).array();
    return values_of(features, x.unaryExpr(&normal_cdf)).rowwise().mean() - Vector{{0.5, 1.0 / 3}};
  };
  const Misfit narrowest{0, 0.8};
  const Misfit widest{0.3, 1.25};
  const Interval location = allowed_means(Feature::location, narrowest, widest);
  const Interval spread = allowed_means(Feature::spread, narrowest, widest);
  EXPECT_CLOSE(
      (Vector{{location.lowest, location.highest, spread.lowest, spread.highest}}),
      (Vector{{-means(widest)[0], means(widest)[0], means(narrowest)[1], means(widest)[1]}}), 1e-3);
}

TEST(Rounding, StepsFollowTheDigitsOrTheDecimalsThatWerePrinted) {
  Digits digits;
  digits.add(Vector{{0, 1.5, infinity}});
  EXPECT_EQ(digits.step(100), 0);
  digits.add(Vector{{-123.4, 0.001234}});
  EXPECT_CLOSE((Vector{{digits.step(5000), digits.relative_step()}}), (Vector{{1, 1e-3}}), 1e-12);
  EXPECT_CLOSE(digits.step(1e-9), 1e-6, 1e-12);
  EXPECT_THROW(digits.excuse(0.9, 5000), Doubt);
  EXPECT_NO_THROW(digits.excuse(1.1, 5000));
  digits.add(scalar(1.0 / 3));
  EXPECT_EQ(digits.step(5000), 0);
}

TEST(Fits, TruthsInSinglePrecisionMayRepeat) {
  const Inference coarse = [](Random& r) {
    const double x = static_cast<float>(1000 + r.normal());  // some 60,000 values
    return Fit{
        .truth = {{"x", x}}, .mean = scalar((1000 + x + r.normal()) / 2), .cov = scalar(0.5)};
  };
  EXPECT_EQ(judge_calibration(coarse, {.fits = 1500}).verdict, Verdict::pass);
}

}  // namespace
}  // namespace bayescheck::judging
