// The true worst case for small changes of a prior, where the theorems give only a bound.

#include "properties/common.hpp"
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/models/darcy.hpp>
#include <bayescheck/models/potentials.hpp>
#include <bayescheck/stability/prediction.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>
#include <tuple>

namespace bayescheck {
namespace {

// The ratio for a finite displacement h differs from its limit by a multiple of h.
constexpr double h = 1e-6;
constexpr Tolerance first_order = relative(10 * h);

Conditioning expect_attained(const LineMeasure& prior, const SmoothPotential& phi) {
  Conditioning result = condition_number(prior, phi);
  const Distances w = displaced_distances(prior, phi.value, result.most_harmful, h);
  expect_close("W/h for the most harmful displacement", w.prior / h, 1, first_order);
  expect_close("W'/W for the most harmful displacement", w.ratio(), result.number, first_order);
  expect_above("the number against √(sup L/Z)", result.number, result.floor);
  return result;
}

Series component(const std::string& label, const Path& v, const Vector& direction) {
  return {label, trace([&](double z) { return v(z).dot(direction); }, -3, 3), Style::line};
}

PROPERTY(Stability, ConditionNumber,
         .statement = "The condition number of a posterior is the worst ratio W'₂/W₂ over small "
                      "displacements of its prior. It lies between √(sup L/Z) and the theorem's "
                      "C_stab, and a prior that is really displaced attains it.",
         .source = "This project's own; derived in docs/stability.md",
         .golden = {"condition_darcy.json", "condition_gaussian.json"}) {
  const LineMeasure prior = darcy::gaussian_prior(0);
  for (const GoldenRow& row : golden_rows("condition_darcy.json")) {
    const darcy::Observation observation = observation_in(row);
    const Conditioning result = expect_attained(prior, darcy::smooth_potential(observation));
    expect_golden("condition_number", row, result.number);
    record("darcy_" + to_text(observation.noise), "Darcy, σ = " + to_text(observation.noise),
           result.number);
    if (observation.noise != 0.15) continue;
    record({.title = "The most harmful displacement v, σ = 0.15",
            .x = {"position z on the prior's line", Scale::linear},
            .y = {"v", Scale::linear},
            .series = {component("along the line", result.most_harmful, darcy::axis()),
                       component("across it", result.most_harmful, darcy::normal())}});

    const auto turn = [](double z) -> Vector { return z * darcy::normal(); };
    expect_close("v = z·n against the paper's priors",
                 amplification(prior, darcy::smooth_potential(), turn),
                 distances(darcy::gaussian_priors(h), 2).ratio(), first_order);
    for_all({.random = 10, .search = 100}, [&] {
      const Matrix c =
          draw("c in v = c·(1, sin z, cos 2z)", gen::matrix(2, 3, gen::log_uniform(0.01, 1)));
      const auto v = [&](double z) -> Vector {
        return c * Vector{{1, std::sin(z), std::cos(2 * z)}};
      };
      expect_below("any other displacement", amplification(prior, darcy::smooth_potential(), v),
                   result.number);
    });
  }

  // No theorem covers this potential, which is unbounded.
  const SmoothPotential bowl{.value = half_square, .gradient = [](const Vector& x) { return x; }};
  const Density normal = Density::normal(0, 1);
  for (const GoldenRow& row : golden_rows("condition_gaussian.json")) {
    const double number = expect_attained(normal, bowl).number;
    expect_golden("condition_number", row, number);
    record("gaussian", "prior N(0, 1), Φ = x²/2", number);
  }
  expect_close("a shift moves that posterior half as far",
               amplification(normal, bowl, [](double) { return scalar(1); }), 0.5, relative(1e-9));

  Curve numbers;
  Curve constants;
  for (const double noise : each("σ", {0.05, 0.06, 0.075, 0.1, 0.15, 0.25})) {
    numbers.push_back(
        {noise, condition_number(prior, darcy::smooth_potential({.noise = noise})).number});
    constants.push_back({noise, darcy::stability_constant({.noise = noise})});
    expect_below("the number against C_stab", numbers.back().y, constants.back().y);
  }
  record({.title = "Darcy: the bound and the true worst case",
          .x = {"noise σ", Scale::linear},
          .y = {"W'/W"},
          .series = {{"C_stab", constants, Style::dashed},
                     {"condition number", numbers, Style::line}}});
}

// The trapezoid rule for N(0, I) in d dimensions, for integrands that depend only on x₁ and ‖x‖.
// The other coordinates are gathered on the second axis. Their length r has the weight r^(d − 2),
// which is smooth for an even d, so the error falls geometrically with the spacing.
DiscreteMeasure normal_rule(Index d, Index nodes) {
  const Eigen::ArrayXd z = Eigen::ArrayXd::LinSpaced(nodes, -9, 9);
  const Index layers = d == 1 ? 1 : nodes;
  Matrix points = Matrix::Zero(d, nodes * layers);
  points.row(0) = z.replicate(layers, 1).reshaped();
  if (d > 1) points.row(1) = z.transpose().replicate(nodes, 1).reshaped();
  Vector weights = (-points.colwise().squaredNorm() / 2).array().exp();
  if (d > 2) weights.array() *= points.row(1).array().pow(static_cast<double>(d - 2)).transpose();
  return {points, weights};
}

// The prior is really displaced by ±h·v, and updated again. Second-order terms cancel.
PredictionCondition expect_attained(const DiscreteMeasure& prior, const SmoothPotential& phi,
                                    const SmoothFunction& quantity, Atoms atoms) {
  PredictionCondition result = prediction_condition(prior, phi, quantity, atoms);
  const Moments before = moments(bayes_update(prior, phi.value).posterior, quantity.value);
  for (const auto& [name, prediction, moment] :
       {std::tuple(std::string("mean"), result.mean, &Moments::mean),
        {"sd", result.sd, &Moments::sd}}) {
    Matrix v = prior.points();
    for (auto column : v.colwise()) column = prediction.most_harmful(column);
    const auto displaced = [&](double step) {
      return DiscreteMeasure(prior.points() + step * v, prior.given_weights());
    };
    const auto after = [&, moment = moment](double step) {
      return moments(bayes_update(displaced(step), phi.value).posterior, quantity.value).*moment;
    };
    const double w = wasserstein(prior, displaced(h), 2);
    expect_close(name + ": its value", prediction.value, before.*moment, absolute(1e-13));
    expect_close(name + ": W₂/h for the most harmful displacement", w / h, 1, relative(1e-8));
    expect_close(name + ": its change over W₂", (after(h) - after(-h)) / (2 * w), prediction.number,
                 relative(1e-7));
  }
  return result;
}

PROPERTY(Stability, QuantityCondition,
         .statement = "A prior that is off by a small W₂ moves the posterior mean or sd of a "
                      "quantity by up to κ·W₂. Priors that are really displaced attain this "
                      "condition number κ, in 1, 2 and 10 dimensions.",
         .source = "This project's own; derived in docs/stability.md",
         .golden = {"prediction_darcy.json", "prediction_gaussian.json"}) {
  const DiscreteMeasure latent = normal_rule(1, 181);
  const DiscreteMeasure prior(darcy::axis() * latent.points(), latent.weights());
  for (const GoldenRow& row : golden_rows("prediction_darcy.json")) {
    const darcy::Observation observation = observation_in(row);
    const auto [mean, sd] = expect_attained(prior, darcy::smooth_potential(observation),
                                            darcy::smooth_quantity(), Atoms::exact);
    const double bound = darcy::stability_constant(observation) * darcy::quantity_lipschitz;
    expect_golden("mean", row, mean.number);
    expect_golden("sd", row, sd.number);
    expect_below("κ against the theorem's C_stab·Lip Q", std::max(mean.number, sd.number), bound);
    const std::string noise = to_text(observation.noise);
    record("darcy_mean_" + noise, "Darcy, σ = " + noise + ": κ of the mean", mean.number, 8);
    record("darcy_sd_" + noise, "Darcy, σ = " + noise + ": κ of the sd", sd.number, 8);
    record("darcy_bound_" + noise, "Darcy, σ = " + noise + ": the theorem's bound", bound, 4);
    if (observation.noise != 0.15) continue;
    const Path v = [v = mean.most_harmful](double z) { return v(z * darcy::axis()); };
    record({.title = "The displacement v that harms the mean of Q most, σ = 0.15",
            .x = {"position z on the prior's line", Scale::linear},
            .y = {"v", Scale::linear},
            .series = {component("along the line", v, darcy::axis()),
                       component("across it", v, darcy::normal())}});
  }

  const SmoothPotential bowl{.value = half_square, .gradient = [](const Vector& x) { return x; }};
  const SmoothFunction first{.value = coordinate, .gradient = [](const Vector& x) -> Vector {
                               return Vector::Unit(x.size(), 0);
                             }};
  for (const GoldenRow& row : golden_rows("prediction_gaussian.json")) {
    const Index d = std::lround(row["d"]);
    const auto [mean, sd] = expect_attained(normal_rule(d, 46), bowl, first, Atoms::exact);
    expect_golden("mean", row, mean.number);
    expect_golden("sd", row, sd.number);
    record("gaussian_" + std::to_string(d),
           "prior N(0, I), Φ = ‖x‖²/2, d = " + std::to_string(d) + ": κ of E x₁", mean.number, 7);
    const Given given("for a sample of that prior");
    expect_attained(DiscreteMeasure(random_stream().normal(d, 300)), bowl, first, Atoms::draws);
  }
}

}  // namespace
}  // namespace bayescheck
