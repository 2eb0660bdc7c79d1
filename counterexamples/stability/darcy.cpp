#include "properties/common.hpp"
#include <bayescheck/models/darcy.hpp>
#include <bayescheck/suite/claim.hpp>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(
    Darcy, TwoPointPriorsAreSquareRoot,
    .statement =
        "When one atom of a two-point prior in the Darcy problem moves by h ≤ 0.001, the posterior "
        "moves like √h, and breaks the Lipschitz bound that Gaussian priors obey.",
    .source = "Cao, arXiv:2609.07197, §6.3 and §C.3", .golden = {"darcy_two_point.json"}) {
  const auto first_weight = [](const DiscreteMeasure& prior, const Potential& phi) {
    return bayes_update(prior, phi).posterior.weights()[0];
  };
  Curve atomic;
  for (const GoldenRow& row : golden_rows("darcy_two_point.json")) {
    const auto priors = darcy::two_point_priors(row["h"], observation_in(row));
    const Distances w = distances(priors, row["p"]);
    const double weight = first_weight(priors.nu, priors.potential);
    expect_golden("prior_distance", row, w.prior);
    expect_golden("posterior_distance", row, w.posterior);
    expect_golden("first_weight", row, weight);
    expect_below("a_h against a₀", weight, first_weight(priors.mu, priors.potential));
    if (row["p"] == 2) atomic.push_back({w.prior, w.posterior});
  }

  const auto lost_weight = [&](double h) {
    const auto [mu, nu, phi] = darcy::two_point_priors(h);
    return first_weight(mu, phi) - first_weight(nu, phi);
  };
  expect_slope("slope of a₀ − a_h against h", tabulate(powers_of_ten(-6, -3), lost_weight), 1);

  const auto gaussian_priors = [](double h) { return darcy::gaussian_priors(h); };
  const Curve control =
      distance_curve({1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 0.5}, gaussian_priors, 2);
  const auto bound = [](double w) { return darcy::stability_constant() * w; };
  record("slope", "slope for two-point priors",
         expect_slope("slope of W' for h ≤ 1e-3", restrict_to(atomic, 0, 1e-3), 0.5), 4);
  record("control_slope", "slope for Gaussian priors",
         expect_slope("control: slope for Gaussian priors", restrict_to(control, 0, 1e-2), 1), 4);
  expect_above("W' against C_stab·W at the smallest h", atomic.at(0).y, bound(atomic.at(0).x));
  record({.title = "The Darcy rates",
          .x = {"prior distance W"},
          .y = {"posterior distance W'"},
          .series = {{"Gaussian priors, slope 1", control},
                     {"two-point priors, slope 1/2", atomic},
                     {"the bound C_stab·W for Gaussian priors",
                      tabulate({atomic.at(0).x, 0.5}, bound), Style::dashed}}});
}

COUNTEREXAMPLE(Darcy, BoundIsConservative,
               .statement =
                   "In the Darcy problem with the noise σ = 0.05, the theorem's constant C_stab is "
                   "300,000 times the observed ratio of posterior to prior distance.",
               .source = "Cao, arXiv:2609.07197, §C.1", .golden = {"darcy_conservative.json"}) {
  for (const GoldenRow& row : golden_rows("darcy_conservative.json")) {
    const darcy::Observation observation = observation_in(row);
    const double constant = darcy::stability_constant(observation);
    const double ratio = distances(darcy::gaussian_priors(row["h"], observation), 2).ratio();
    expect_golden("stability_constant", row, constant);
    expect_golden("distance_ratio", row, ratio);
    if (observation.noise != 0.05) continue;
    expect_close("C_stab over W'/h at σ = 0.05", constant / ratio, 3e5, absolute(0.5e5));
    record("overestimate", "C_stab over W'/h, σ = 0.05", constant / ratio, 3);

    const double worst =
        condition_number(darcy::gaussian_prior(0), darcy::smooth_potential(observation)).number;
    expect_close("control: the condition number over W'/h", worst / ratio, 2.4, absolute(0.05));
    record("control", "condition number over W'/h, σ = 0.05", worst / ratio, 3);
  }
}

}  // namespace
}  // namespace bayescheck
