#include "properties/sources.hpp"
#include <bayescheck/filter/ensemble.hpp>
#include <bayescheck/filter/kalman.hpp>
#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/measure/mixture.hpp>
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
  return Mixture{Vector::Ones(2), Vector{{left, right}}, Vector::Constant(2, std::sqrt(variance))}
      .density();
}

COUNTEREXAMPLE(
    Ensemble, PlateausWhenNotGaussian,
    .statement =
        "For a prior with two modes, the stochastic ensemble filter tends to a law that is "
        "0.971228 from the posterior in W₂. A million members come within 0.005 of that distance.",
    .source = cite::warning_in_slides, .evidence = Evidence::experiment,
    .golden = {"ensemble_plateau.json"}) {
  const auto misfit = [](const Vector& x) { return square(1 - x[0]) / 2; };
  // The forecast is ±centre + N(0, variance), and the posterior is taken at its quantiles.
  const auto analysis = [](double centre, double variance, double members) {
    const auto draw = [=] {
      const double side = random_stream().uniform() < 0.5 ? -centre : centre;
      return side + std::sqrt(variance) * random_stream().normal();
    };
    return DiscreteMeasure(
        ensemble::stochastic_update(Matrix::NullaryExpr(1, std::lround(members), draw),
                                    LinearModel(1, 1), scalar(1), random_stream()));
  };
  const auto errors = [&](double centre, double variance) {
    const Density prior = mixture(-centre, centre, variance);
    const auto posterior = quantize(bayes_update(prior, misfit).posterior.latent(), 30'000);
    return tabulate(powers_of_ten(1, 6), [&](double members) {
      return wasserstein(analysis(centre, variance, members), posterior, 2);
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

  const Curve bimodal = errors(2, 0.25);
  const Curve control = errors(0, 4.25);
  const DiscreteMeasure members = analysis(2, 0.25, 1e6);
  expect_close("W₂ to the posterior with a million members", bimodal.back().y, plateau,
               absolute(0.005));
  expect_below("W₂ to the predicted limit", wasserstein(members, quantize(limit, 30'000), 2),
               0.007);
  expect_below("control: W₂ for a Gaussian prior", control.back().y, 0.007);
  record("observed", "W₂ with a million members", bimodal.back().y, 4);
  record("plateau", "the limit of W₂", plateau);
  record({.title = "More members do not help",
          .x = {"members N"},
          .y = {"W₂ to the posterior"},
          .series = {{"two modes", bimodal},
                     {"Gaussian prior", control},
                     {"predicted plateau", {{10, plateau}, {1e6, plateau}}, Style::dashed}}});
  const auto density_of = [](const Density& law) {
    return trace([&](double x) { return law.pdf(x); }, -3, 4);
  };
  record({.title = "A million members after the update",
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

// The filter's own gain K for a forecast of the sample variance s: what the datum adds to its mean.
double measured_gain(double members, double s) {
  const Matrix even = Vector::LinSpaced(std::lround(members), -1, 1).transpose();
  const auto mean_after = [&](double y) {
    Random same(1);
    return ensemble::stochastic_update(std::sqrt(s / sample_variance(even)) * even,
                                       LinearModel(1, 1), scalar(y), same,
                                       ensemble::Perturbations::plain)
        .mean();
  };
  return mean_after(1) - mean_after(0);
}

// The forecast's variance is s ~ χ²/(N − 1). Its logarithm is summed by the trapezoid rule, with a
// spacing in its own sd.
Expected expected_with(double members, double spacing) {
  const double shape = (members - 1) / 2;
  Eigen::Array3d sums = Eigen::Array3d::Zero();
  for (int node = -200; node <= 200; ++node) {
    const double log_s = node * spacing / std::sqrt(shape);
    const double weight = std::exp(shape * (log_s - std::expm1(log_s)));
    if (weight < 1e-15) continue;
    const double k = measured_gain(members, std::exp(log_s));
    sums += weight * Eigen::Array3d(1, square(1 - k) * std::exp(log_s) + square(k),
                                    (1 + 1 / members) * (square(1 - k) + square(k)));
  }
  return {.spread = sums[1] / sums[0], .error = sums[2] / sums[0]};
}

COUNTEREXAMPLE(
    Ensemble, UnderestimatesItsError,
    .statement =
        "After one stochastic update of N members, the ensemble's variance is on average below the "
        "posterior variance, and its squared error is above it. The gap closes as 1/N.",
    .source = cite::warning_in_slides, .evidence = Evidence::statistical,
    .golden = {"ensemble_spread.json"}) {
  Random& random = random_stream();
  const Model observation = LinearModel(1, 1);
  const auto rows = golden_rows("ensemble_spread.json");
  for (const GoldenRow& row : rows) {
    const double n = row["members"];
    const Index size = std::lround(n);
    const Expected expected = expected_with(n, 0.25);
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
    const Expected expected = expected_with(n, 1);
    return expected.error - expected.spread;
  };
  expect_slope("control: slope of the gap against N, from the filter's own gains",
               tabulate(powers_of_ten(2, 5), gap), -1);
}

}  // namespace
}  // namespace bayescheck
