// Shortcuts that fail on the way from priors to posteriors and their moments.

#include "properties/common.hpp"
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/models/darcy.hpp>
#include <bayescheck/models/hypotheses.hpp>
#include <bayescheck/models/potentials.hpp>
#include <bayescheck/models/sharpness.hpp>
#include <bayescheck/stability/sensitivity.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/transport/optimal_transport.hpp>

#include <cmath>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(Stability, NeedsAContinuousLikelihood,
               .statement = "If an atom of the prior sits on a jump of the likelihood, the "
                            "posterior distance does not tend to 0 with the prior distance.",
               .source = "Cao, arXiv:2609.07197, §2.2; the instance is this project's own",
               .golden = {"continuity_jump.json"}) {
  for (const GoldenRow& row : golden_rows("continuity_jump.json")) {
    const Distances w = distances(jumping_likelihood(row["h"]), row["p"]);
    expect_golden("prior_distance", row, w.prior);
    expect_golden("posterior_distance", row, w.posterior);
  }
  for (const double p : each("p", {1, 2, 3})) {
    const auto curve = [=](bool restored) {
      return distance_curve(
          powers_of_ten(-9, -5), [=](double h) { return jumping_likelihood(h, restored); }, p);
    };
    expect_slope("slope of W' against W", curve(false), 0, Limit::zero);
    expect_slope("control: slope under a continuous likelihood", curve(true), 1 / p);
  }
}

COUNTEREXAMPLE(Stability, ReweightedPlanIsNoCoupling,
               .statement =
                   "Reweighting an optimal plan between two priors by one likelihood misses the "
                   "second posterior, and its cost understates the posterior distance.",
               .source = "Cao, arXiv:2609.07197, §3.1; the instance is this project's own",
               .golden = {"reweighted_plan.json"}) {
  // The mass by which the first atom of ν's posterior is missed, and the plan's cost.
  const auto reweighted = [](const Perturbation<DiscreteMeasure>& priors, double p) {
    const auto& [mu, nu, phi] = priors;
    const Vector factors = bayes_update(mu, phi).posterior.weights().cwiseQuotient(mu.weights());
    Plan plan = optimal_transport(mu, nu, {.p = p}).plan;
    Vector missing = bayes_update(nu, phi).posterior.weights();
    for (Move& move : plan) missing[move.to] -= move.mass *= factors[move.from];
    return std::pair(missing[0], plan_distance(plan, mu, nu, p));
  };
  for (const GoldenRow& row : golden_rows("reweighted_plan.json")) {
    auto priors = regularity_family(row["h"], 1);
    const auto [missing, cost] = reweighted(priors, row["p"]);
    expect_golden("missing_mass", row, missing);
    expect_golden("cost", row, cost);
    expect_below("its cost against W', the least of any coupling", cost,
                 distances(priors, row["p"]).posterior);
    priors.potential = flat;
    expect_close("control: the mass missed under a constant likelihood",
                 reweighted(priors, row["p"]).first, 0, absolute(2 * epsilon));
  }
}

COUNTEREXAMPLE(Stability, SpreadNeedsOrderTwo,
               .statement = "For p < 2, the posterior distance does not bound the error in an sd: "
                            "a light, distant atom keeps that error near √2 while W' → 0.",
               .source = "Cao, arXiv:2609.07197, §1 and §7; the instance is this project's own",
               .golden = {"spread_order.json"}) {
  const auto priors = [](double n) {
    return Perturbation<DiscreteMeasure>{light_atom(0, n), light_atom(1 / square(n), n),
                                         cusp_potential(1)};
  };
  const auto sd_error = [&](double n) {
    const auto [mu, nu, phi] = priors(n);
    return moments(bayes_update(nu, phi).posterior, coordinate).sd -
           moments(bayes_update(mu, phi).posterior, coordinate).sd;
  };
  for (const GoldenRow& row : golden_rows("spread_order.json")) {
    expect_golden("posterior_distance", row, distances(priors(row["n"]), row["p"]).posterior);
    expect_golden("sd_error", row, sd_error(row["n"]));
    expect_at_most("control: the error in the sd against W'₂", sd_error(row["n"]),
                   distances(priors(row["n"]), 2).posterior, relative(1e-14));
  }
  const std::vector<double> sizes = powers_of_ten(3, 6);
  expect_slope("slope of the error in the sd", tabulate(sizes, sd_error), 0, Limit::infinity);
  for (const double p : each("p", {1, 1.5})) {
    expect_slope("slope of W'",
                 tabulate(sizes, [&](double n) { return distances(priors(n), p).posterior; }),
                 1 - 2 / p);
  }
}

COUNTEREXAMPLE(
    Stability, SamplesFollowASquareRoot,
    .statement =
        "Samples of two close Gaussian priors are atoms, so their posteriors are apart by the "
        "square root of the prior distance. “sensitivity” sees this, and gives no ratio.",
    .source = "A consequence of Cao, arXiv:2609.07197, §5.1 and §6.3") {
  // One fixed sample of the latent number, so that the draws of all the priors are paired.
  const Vector z = Random(1).normal(1000);
  const auto draws = [&](double h) {
    const DiscreteMeasure prior(darcy::gaussian_prior(h).direction() * z.transpose());
    return PriorDraws{prior, log_likelihoods(prior, darcy::potential())};
  };
  const auto compare = [&](double h) {
    return prior_sensitivity(draws(0), draws(h), {.paired = true});
  };
  const Curve sampled =
      tabulate(powers_of_ten(-11, -1), [&](double h) { return compare(h).posterior_distance; });
  expect_slope("slope of the samples' W'", restrict_to(sampled, 0, 2e-8), 0.5);

  const Sensitivity slight = compare(1e-8);
  expect_equal("ratios that prior_sensitivity gives at h = 1e-8", slight.ratio ? 1 : 0, 0);
  expect_equal("it finds that halving h leaves 1/√2 of W'",
               slight.doubt.find("gives 0.71 of") == std::string::npos ? 0 : 1, 1);
  const auto exact = [](double h) { return distances(darcy::gaussian_priors(h), 2); };
  expect_close("control: its ratio at h = 0.3, against the densities'", compare(0.3).ratio.value(),
               exact(0.3).ratio(), relative(0.2));
  record({.title = "The Darcy priors, and 1,000 draws of them",
          .x = {"prior distance h"},
          .y = {"posterior distance W'"},
          .series = {{"the draws", sampled},
                     {"the densities",
                      tabulate({1e-11, 0.1}, [&](double h) { return exact(h).posterior; }),
                      Style::line}}});
}

}  // namespace
}  // namespace bayescheck
