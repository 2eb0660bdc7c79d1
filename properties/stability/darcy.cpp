// The paper's numerical example, with its Gaussian priors μ_h.

#include "properties/common.hpp"
#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/models/darcy.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/transport/fixed_grid.hpp>

#include <cmath>

namespace bayescheck {
namespace {

LineMeasure posterior(double h, const darcy::Observation& observation = {}) {
  return bayes_update(darcy::gaussian_prior(h), darcy::potential(observation)).posterior;
}

Series proportional_bound(const std::string& label, double constant, const Curve& beside) {
  return {label, transform(beside, [=](double h, double /*y*/) { return constant * h; }),
          Style::dashed};
}

PROPERTY(Darcy, MeetsTheHypotheses,
         .statement =
             "The Darcy problem meets the hypotheses of the Lipschitz bound: its potential lies in "
             "[0, M] and is K-Lipschitz, and its evidence is at least e^(−M). Its forward map "
             "equals a finite-volume solution, and its likelihood falls along the ray t·e.",
         .source = "Cao, arXiv:2609.07197, §6.1, §C.1 and §C.3") {
  const Potential phi = darcy::potential();
  const double k = darcy::potential_bounds().lipschitz;
  const double m = darcy::potential_bounds().oscillation;
  record("oscillation", "M", m);
  record("lipschitz", "K", k);

  for_all(1000, [&] {
    const Vector x = draw("x", gen::vector(2, gen::real(-6, 6)));
    const Index cells = draw("cells in a layer", gen::integer(1, 40));
    // The scheme is exact for layers, but its matrix has a condition number of order cells².
    expect_close("G against finite volumes", darcy::interface_pressure(x),
                 darcy::finite_volume_pressure(x, cells),
                 relative(16 * epsilon * square(static_cast<double>(cells))));
    expect_at_least("Φ against 0", phi(x), 0);
    expect_at_most("Φ against M", phi(x), m);
  });

  for_all(1000, [&] {
    const Vector x = draw("x", gen::vector(2, gen::real(-2, 2)));
    const double length = draw("length", gen::log_uniform(1e-4, 10));
    const double angle = draw("angle", gen::real(-3.2, 3.2));
    const Vector y = x + length * Vector{{std::cos(angle), std::sin(angle)}};
    const auto steepness = [&](const ScalarField& f) { return std::abs(f(y) - f(x)) / length; };
    expect_at_most("slope of G against √2/8", steepness(darcy::interface_pressure),
                   darcy::pressure_lipschitz);
    expect_at_most("slope of Φ against K", steepness(phi), k);
    expect_at_most("slope of Q against 1/2", steepness(darcy::quantity), darcy::quantity_lipschitz,
                   absolute(4 * epsilon / length));
  });

  for_all(20, [&] {
    const double h = draw("h", gen::real(0, 0.5));
    const auto atoms = darcy::two_point_priors(h);
    expect_at_least("evidence of a Gaussian prior against e^(−M)",
                    std::exp(bayes_update(darcy::gaussian_prior(h), phi).log_evidence),
                    std::exp(-m));
    expect_at_least("evidence of a two-point prior against e^(−M)",
                    std::exp(bayes_update(atoms.nu, atoms.potential).log_evidence), std::exp(-m));
  });

  for_all(200, [&] {
    const double t = draw("t", gen::real(0, 8));
    const double further = t + draw("step", gen::log_uniform(1e-3, 8));
    expect_below("L further along the ray", std::exp(-phi(further * darcy::axis())),
                 std::exp(-phi(t * darcy::axis())));
  });
}

PROPERTY(Darcy, PublishedFigures,
         .statement = "The library reproduces the six figures of Cao's Darcy example, each to the "
                      "digits published. Its set-up was inferred from those figures.",
         .source = "Cao, arXiv:2609.07197, §6.2, §C.1 and §C.2",
         .golden = {"darcy_published.json"}) {
  for (const GoldenRow& row : golden_rows("darcy_published.json")) {
    const darcy::Observation observation = observation_in(row);
    const auto reproduce = [&](const char* key, const std::string& label, int digits,
                               const auto& compute) {
      if (!row.has(key)) return;
      const double value = compute();
      expect_golden(key, row, value);
      record(key, label + ", σ = " + to_text(observation.noise), value, digits);
    };
    const auto constant = [&] { return darcy::stability_constant(observation); };
    const auto ratio = [&] {
      return distances(darcy::gaussian_priors(row["h"], observation), 2).ratio();
    };
    const auto quantity = [&] { return moments(posterior(0, observation), darcy::quantity); };

    reproduce("stability_constant", "stability constant C_stab", 5, constant);
    reproduce("distance_ratio", "W'/h at h = 1e-4", 4, ratio);
    reproduce("quantity_mean", "posterior mean of Q", 5, [&] { return quantity().mean; });
    reproduce("quantity_sd", "posterior sd of Q", 4, [&] { return quantity().sd; });
    reproduce("low_noise_stability_constant", "stability constant C_stab", 3, constant);
    reproduce("low_noise_distance_ratio", "W'/h at h = 1e-4", 3, ratio);
  }
}

PROPERTY(Darcy, GaussianPriorsAreLinear,
         .statement = "When the Gaussian prior of the Darcy problem turns by h ≤ 0.01, the "
                      "posterior moves in proportion to h, although the priors are mutually "
                      "singular. Its distance W' lies between h·√E[Z²] and C_stab·h.",
         .source = "Cao, arXiv:2609.07197, §6.2", .golden = {"darcy_gaussian.json"}) {
  Curve curve;
  Curve lower;
  for (const GoldenRow& row : golden_rows("darcy_gaussian.json")) {
    const double h = row["h"];
    const darcy::Observation observation = observation_in(row);
    const Distances w = distances(darcy::gaussian_priors(h, observation), 2);
    const double sideways = h * std::sqrt(posterior(h, observation).latent().expectation(square));
    expect_golden("prior_distance", row, w.prior);
    expect_golden("posterior_distance", row, w.posterior);
    expect_at_least("W' against h·√E[Z²]", w.posterior, sideways);
    expect_at_most("W' against C_stab·h", w.posterior, darcy::stability_constant(observation) * h);
    curve.push_back({h, w.posterior});
    lower.push_back({h, sideways});
  }
  record("slope", "slope for h ≤ 1e-2",
         expect_slope("slope of W' for h ≤ 1e-2", restrict_to(curve, 0, 1e-2), 1), 4);
  record({.title = "Gaussian priors: W' between its two bounds",
          .x = {"prior distance h"},
          .y = {"posterior distance W'"},
          .series = {{"W'", curve},
                     proportional_bound("C_stab·h", darcy::stability_constant(), curve),
                     {"h·√E[Z²]", lower, Style::line}}});
}

PROPERTY(
    Darcy, QuantityErrors,
    .statement =
        "When the Gaussian prior of the Darcy problem turns by h, the posterior mean and sd of the "
        "permeability κ(x₁) move by less than C_stab·h/2, and the sd moves more at every h.",
    .source = "Cao, arXiv:2609.07197, §6.2 and Figure 2", .golden = {"darcy_quantity.json"}) {
  const double constant = darcy::quantity_lipschitz * darcy::stability_constant();
  Curve mean_errors;
  Curve sd_errors;
  for (const GoldenRow& row : golden_rows("darcy_quantity.json")) {
    const double h = row["h"];
    const Moments exact = moments(posterior(0, observation_in(row)), darcy::quantity);
    const Moments perturbed = moments(posterior(h, observation_in(row)), darcy::quantity);
    const double mean_error = std::abs(perturbed.mean - exact.mean);
    const double sd_error = std::abs(perturbed.sd - exact.sd);
    expect_golden("mean_error", row, mean_error);
    expect_golden("sd_error", row, sd_error);
    expect_golden("bound", row, constant * h);
    expect_below("error in the mean against that in the sd", mean_error, sd_error);
    expect_below("error in the sd against C_stab·h/2", sd_error, constant * h);
    mean_errors.push_back({h, mean_error});
    sd_errors.push_back({h, sd_error});
  }
  record({.title = "Errors in the quantity of interest Q",
          .x = {"prior distance h"},
          .y = {"absolute error"},
          .series = {{"posterior sd of Q", sd_errors},
                     {"posterior mean of Q", mean_errors},
                     proportional_bound("C_stab·h/2", constant, sd_errors)}});
}

PROPERTY(Darcy, MonotoneCouplingIsOptimal,
         .statement = "The cheapest way to move one Darcy posterior to another pairs their "
                      "quantiles in order: the general transport solver finds no better pairing.",
         .source = "Cao, arXiv:2609.07197, §C.2") {
  const auto atoms = [](const LineMeasure& law) {
    return DiscreteMeasure(law.direction() * quantize(law.latent(), 300).points());
  };
  const LineMeasure exact = posterior(0);
  for_all(10, [&] {
    const LineMeasure perturbed = posterior(draw("h", gen::log_uniform(1e-4, 0.5)));
    const double in_order =
        (atoms(exact).points() - atoms(perturbed).points()).norm() / std::sqrt(300);
    expect_close("the best of all pairings of 300 quantiles, against their own order",
                 wasserstein(atoms(exact), atoms(perturbed), 2), in_order, relative(1e-11));
    // The quantiles leave out the mass 1/300 in the tails, which holds under 2% of E[Z²].
    expect_close("that against the densities' W'", in_order, wasserstein(exact, perturbed, 2),
                 relative(0.01));
  });
}

PROPERTY(
    Darcy, GridRefinement,
    .statement =
        "Cao's fixed-grid method for the distance between Darcy posteriors agrees with adaptive "
        "quadrature, and refining its grids changes that distance by under 1e-7 of itself.",
    .source = "Cao, arXiv:2609.07197, §C.2") {
  // Half the spacings, on [−12, 12] and [−8, 8]: 16/0.00035 intervals, rounded up to an even
  // number.
  const FixedGrids refined{
      .latent_range = 12, .latent_points = 192'001, .score_range = 8, .score_points = 45'717};
  const LineMeasure exact = posterior(0);
  const std::vector<double> steps = effort() == Effort::quick
                                        ? std::vector{1e-6, 0.5}
                                        : std::vector{1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 0.5};
  double largest_change = 0;
  for (const double h : each("h", steps)) {
    const LineMeasure perturbed = posterior(h);
    const double adaptive = wasserstein(exact, perturbed, 2);
    const double coarse = fixed_grid_distance(exact, perturbed, 2);
    const double fine = fixed_grid_distance(exact, perturbed, 2, refined);
    expect_close("the paper's grids against the adaptive method", coarse, adaptive, relative(1e-7));
    expect_close("refined grids against the paper's", fine, coarse, relative(1e-7));
    expect_close("refined grids against the adaptive method", fine, adaptive, relative(1e-7));
    largest_change = std::max(largest_change, std::abs(fine / coarse - 1));
  }
  record("largest_change", "largest relative change on refining", largest_change, 2);
}

}  // namespace
}  // namespace bayescheck
