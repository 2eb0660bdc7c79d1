#include "support.hpp"
#include <bayescheck/measure/bayes.hpp>

#include <numbers>

namespace bayescheck {
namespace {

using std::numbers::pi;

TEST(Density, KeepsRelativeAccuracyInBothTails) {
  const Density normal = Density::normal(0, 1);
  for (const double z : {0.3, 3.0, 10.0, 30.0}) {
    const double tail = std::erfc(z / std::numbers::sqrt2) / 2;
    EXPECT_CLOSE(normal.cdf(-z), tail, 1e-12);
    EXPECT_CLOSE(normal.survival(z), tail, 1e-12);
    EXPECT_CLOSE(normal.quantile(tail), -z, 1e-13);
    EXPECT_CLOSE(normal.upper_quantile(tail), z, 1e-13);
    EXPECT_NEAR(normal.cdf(z) + normal.survival(z), 1, 1e-14);
  }
}

TEST(Density, KeepsRelativeAccuracyAtAnEdge) {
  const Density cubic([](double x) { return 2 * std::log(x); }, {0, 1});
  const Density root([](double x) { return -std::log(x) / 2; }, {0, 1});
  for (const double x : {1e-50, 1e-7, 0.7}) {
    EXPECT_CLOSE(cubic.cdf(x), x * x * x, 1e-12);
    EXPECT_CLOSE(cubic.quantile(x * x * x), x, 1e-12);
    EXPECT_CLOSE(root.cdf(x), std::sqrt(x), 1e-12);
    EXPECT_CLOSE(Density::uniform(0, 1).quantile(x), x, 1e-14);
  }
  EXPECT_EQ(cubic.quantile(0), 0);
  EXPECT_EQ(cubic.quantile(1), 1);
  EXPECT_EQ(cubic.cdf(2), 1);
  EXPECT_EQ(cubic.survival(-1), 1);
  EXPECT_EQ(cubic.pdf(2), 0);
}

TEST(Density, ResolvesAStepThatIsOddAboutAPanelsMiddle) {
  const Density step([](double x) { return std::log(2 + std::tanh(200 * x)); }, {-1, 1});
  EXPECT_CLOSE(step.cdf(-0.5), 0.125, 1e-12);
}

TEST(Density, FindsNarrowDistantAndHeavyTailedMass) {
  const Density far([](double x) { return -square((x - 1e4) / 1e-3) / 2; }, {-infinity, infinity});
  EXPECT_NEAR(far.log_normalizer(), std::log(1e-3 * std::sqrt(2 * pi)), 1e-8);
  const Density student([](double x) { return -2 * std::log1p(x * x); }, {-infinity, infinity});
  EXPECT_CLOSE(student.expectation(square), 1, 1e-12);
  for (const double scale : {1e-12, 1e12}) {
    EXPECT_CLOSE(Density::normal(0, scale).expectation(square), square(scale), 1e-13);
  }
}

TEST(Density, RefusesWhatIsNoDensity) {
  const auto flat = [](double /*x*/) { return 0.0; };
  EXPECT_ERROR(Density(flat, {0, infinity}), "its tail does not decay");
  EXPECT_ERROR(Density(flat, {1, 1}), "the number of distinct knots");
  EXPECT_ERROR(Density([](double x) { return std::log(x); }, {-1, 1}), "is NaN at");
  EXPECT_ERROR(Density([](double) { return -infinity; }, {0, 1}), "must be positive, but is 0");
  EXPECT_ERROR(Density([](double x) { return -std::log(1 - x); }, {0, 1}), "not integrable");
}

TEST(DiscreteMeasure, RefusesBadWeightsAndPoints) {
  const Vector points{{0, 1}};
  const auto measure = [&](const Vector& w) { return DiscreteMeasure::on_line(points, w); };
  EXPECT_ERROR(measure(Vector{{1, -0.5}}), "weights[1] must be finite and at least 0, but is -0.5");
  EXPECT_ERROR(measure(Vector{{not_a_number, 1}}), "weights[0] must be finite and at least 0");
  EXPECT_ERROR(measure(Vector::Zero(2)), "the sum of the weights must be positive");
  EXPECT_ERROR(measure(Vector::Ones(3)), "the number of weights must be 2, but is 3");
}

TEST(BayesUpdate, WorksInLogSpace) {
  const auto prior = DiscreteMeasure::on_line(Vector{{0, 1, 2}}, Vector{{1, 1e-200, 0}});
  const auto [posterior, log_evidence] =
      bayes_update(prior, [](const Vector& x) { return 1e6 - 500 * x[0]; });
  EXPECT_CLOSE(posterior.weights()[0], 1e200 * std::exp(-500), 1e-13);
  EXPECT_EQ(posterior.weights()[2], 0);
  EXPECT_CLOSE(log_evidence, 500 - 1e6 + std::log(1e-200), 1e-15);

  const auto smooth =
      bayes_update(Density::normal(0, 1), [](const Vector& x) { return 1e6 + square(x[0]) / 2; });
  EXPECT_CLOSE(smooth.posterior.latent().expectation(square), 0.5, 1e-8);
}

TEST(BayesUpdate, RefusesZeroEvidenceAndNan) {
  const auto atom = DiscreteMeasure::on_line(scalar(2), scalar(1));
  const auto never = [](const Vector& /*x*/) { return infinity; };
  EXPECT_ERROR(bayes_update(atom, never), "the evidence must be positive, but is 0");
  EXPECT_ERROR(bayes_update(Density::uniform(0, 1), never), "the evidence must be positive");
  EXPECT_ERROR(bayes_update(atom, [](const Vector&) { return not_a_number; }), "is NaN at [2]");
}

TEST(Gaussian, HasTheTextbookDensity) {
  const Gaussian law(Vector{{1, -1}}, Matrix{{2, 1}, {1, 2}});
  EXPECT_CLOSE(law.log_density(Vector{{2, -1}}), -1.0 / 3 - std::log(2 * pi * std::sqrt(3)), 1e-14);
  const Gaussian singular(Vector::Zero(2), Matrix::Ones(2, 2));
  EXPECT_ERROR(singular.log_density(Vector::Zero(2)), "component 1 has no variance of its own");
}

}  // namespace
}  // namespace bayescheck
