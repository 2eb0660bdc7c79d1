#include "properties/sources.hpp"
#include <bayescheck/filter/ensemble.hpp>
#include <bayescheck/filter/kalman.hpp>
#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/models/function_space.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/transport/wasserstein.hpp>

#include <cmath>

namespace bayescheck {
namespace {

double gain_for(double variance) {
  return kalman::update(Gaussian(0, variance), LinearModel(1, 1), scalar(0)).gain(0, 0);
}

// ½N(left, variance) + ½N(right, variance)
Density mixture(double left, double right, double variance) {
  const auto log_density = [=](double x) {
    const auto [low, high] =
        std::minmax({-square(x - left) / (2 * variance), -square(x - right) / (2 * variance)});
    return high + std::log1p(std::exp(low - high));
  };
  return {log_density, {-infinity, left, right, infinity}};
}

COUNTEREXAMPLE(
    Ensemble, PlateausWhenNotGaussian,
    .statement = "For a prior with two modes, the stochastic filter tends to a law that is not the "
                 "posterior, so its W₂ error levels off at 0.971228.",
    .source = cite::warning_in_slides, .evidence = Evidence::experiment,
    .golden = {"ensemble_plateau.json"}) {
  const auto misfit = [](const Vector& x) { return square(1 - x[0]) / 2; };
  const auto analysis = [](const Density& prior, double members) {
    const auto draw = [&] { return prior.quantile(random_stream().uniform()); };
    return DiscreteMeasure(
        ensemble::stochastic_update(Matrix::NullaryExpr(1, std::lround(members), draw),
                                    LinearModel(1, 1), scalar(1), random_stream()));
  };
  const auto errors = [&](const Density& prior) {
    const Density posterior = bayes_update(prior, misfit).posterior.latent();
    return tabulate({30, 300, 3000, 30'000}, [&](double members) {
      return wasserstein(analysis(prior, members), posterior, 2);
    });
  };
  const Density prior = mixture(-2, 2, 0.25);
  const Density posterior = bayes_update(prior, misfit).posterior.latent();
  const double k = gain_for(prior.expectation(square));
  const Density limit =
      mixture(std::lerp(-2, 1, k), std::lerp(2, 1, k), square(1 - k) / 4 + square(k));
  const double plateau = wasserstein(limit, posterior, 2);
  for (const GoldenRow& row : golden_rows("ensemble_plateau.json")) {
    expect_golden("distance", row, plateau);
  }

  const Curve bimodal = errors(prior);
  const Curve control = errors(Density::normal(0, std::sqrt(4.25)));
  const DiscreteMeasure members = analysis(prior, 30'000);
  expect_close("W₂ to the posterior with 30,000 members", bimodal.back().y, plateau,
               absolute(0.03));
  expect_below("W₂ to the predicted limit", wasserstein(members, limit, 2), 0.04);
  expect_below("control: W₂ for a Gaussian prior", control.back().y, 0.04);
  record("plateau", "the limit of W₂", plateau);
  record({.title = "More members do not help",
          .x = {"members N"},
          .y = {"W₂ to the posterior"},
          .series = {{"two modes", bimodal},
                     {"Gaussian prior", control},
                     {"predicted plateau", {{30, plateau}, {30'000, plateau}}, Style::dashed}}});
  const auto density_of = [](const Density& law) {
    return trace([&](double x) { return law.pdf(x); }, -3, 4);
  };
  record({.title = "30,000 members after the update",
          .x = {"x", Scale::linear},
          .y = {"density", Scale::linear},
          .series = {{"members", histogram(members.points().row(0), -3, 4, 42), Style::bars},
                     {"posterior", density_of(posterior), Style::line},
                     {"predicted limit", density_of(limit), Style::dashed}}});
}

double sample_variance(const Matrix& members) {
  return (members.array() - members.mean()).square().sum() /
         static_cast<double>(members.size() - 1);
}

struct Expected {
  double spread;  // the mean of the analysis variance
  double error;   // the mean square error of the analysis mean
};

// The forecast's variance is s ~ χ²/(N − 1), and K = s/(s + 1).
Expected expected_with(double members) {
  const Density variance = mean_square_law(members - 1);
  const auto error = [](double s) { return square(1 - gain_for(s)) + square(gain_for(s)); };
  return {.spread = variance.expectation(gain_for),
          .error = (1 + 1 / members) * variance.expectation(error)};
}

COUNTEREXAMPLE(
    Ensemble, UnderestimatesItsError,
    .statement =
        "After one stochastic update, the mean spread² is below the posterior variance 1/2 and "
        "the mean error² is above it; the gap closes as 1/N.",
    .source = cite::warning_in_slides, .evidence = Evidence::statistical,
    .golden = {"ensemble_spread.json"}) {
  Random& random = random_stream();
  const Model observation = LinearModel(1, 1);
  const auto rows = golden_rows("ensemble_spread.json");
  for (const GoldenRow& row : rows) {
    const double n = row["members"];
    const Index size = std::lround(n);
    const Expected expected = expected_with(n);
    expect_below("mean spread² against 1/2", expect_golden("spread", row, expected.spread), 0.5);
    expect_above("mean error² against 1/2", expect_golden("error", row, expected.error), 0.5);

    // Given the forecast, the error is Gaussian, and the spread² has the law of `predicted_spread`.
    const Index runs = scaled_by_effort(20'000);
    Vector errors(runs);
    Vector standard_errors(runs);
    Vector spreads(runs);
    Vector predicted_spreads(runs);
    for (Index run = 0; run < runs; ++run) {
      const double truth = random.normal();
      const Matrix forecast = random.normal(1, size);
      const double s = sample_variance(forecast);
      const double k = s / (s + 1);
      const Matrix analysis =
          ensemble::stochastic_update(forecast, observation, scalar(truth + random.normal()),
                                      random, ensemble::Perturbations::plain);
      errors[run] = analysis.mean() - truth;
      standard_errors[run] = errors[run] / std::sqrt((1 + 1 / n) * (square(1 - k) + square(k)));
      spreads[run] = sample_variance(analysis);
      predicted_spreads[run] = sample_variance((1 - k) * forecast + k * random.normal(1, size));
    }
    expect_passes(
        "errors over their predicted sd",
        test_gaussian(standard_errors.transpose(), Gaussian(0, 1), level_for(2 * rows.size())));
    expect_passes("spread² against its predicted law",
                  test_symmetry(spreads - predicted_spreads, level_for(2 * rows.size())));
    record("spread_" + to_text(n), "mean spread², N = " + to_text(n), spreads.mean(), 3);
    record("error_" + to_text(n), "mean error², N = " + to_text(n), errors.array().square().mean(),
           3);
  }
  const auto gap = [](double n) {
    const Expected expected = expected_with(n);
    return expected.error - expected.spread;
  };
  expect_slope("control: slope of the gap against N", tabulate(powers_of_ten(2, 5), gap), -1);
}

}  // namespace
}  // namespace bayescheck
