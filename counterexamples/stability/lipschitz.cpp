// Each hypothesis of the Lipschitz bound is needed, and moments cannot replace a Poincaré constant.

#include "properties/stability/lipschitz.hpp"

#include <bayescheck/models/hypotheses.hpp>
#include <bayescheck/models/sharpness.hpp>
#include <bayescheck/stability/bounds.hpp>
#include <bayescheck/stability/oscillation.hpp>
#include <bayescheck/stability/poincare.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(
    Lipschitz, FailsWithoutPoincare,
    .statement =
        "Two-point priors have no Poincaré constant. Even on [0, 1] and under a Lipschitz "
        "potential, their ratio W'/W of posterior to prior distance is unbounded for p > 1.",
    .source = "Cao, arXiv:2609.07197, §4; the instance is this project's own",
    .golden = {"lipschitz_two_point.json"}) {
  const auto two_points = [](double h) { return regularity_family(h, 1); };
  for (const GoldenRow& row : golden_rows("lipschitz_two_point.json")) {
    expect_golden("ratio", row, distances(two_points(row["h"]), row["p"]).ratio());
  }
  const auto ratios = [](const auto& family, double p) {
    return transform(distance_curve(powers_of_ten(-9, -5), family, p),
                     [](double prior, double posterior) { return posterior / prior; });
  };
  for (const double p : each("p", {2, 3})) {
    expect_slope("slope of W'/W", ratios(two_points, p), 1 / p - 1, Limit::zero);
    expect_slope("control: uniform priors", ratios(shifted_uniform_family, p), 0, Limit::zero);
  }
  expect_slope("control: p = 1", ratios(two_points, 1), 0, Limit::zero);
  record({.title = "No Lipschitz constant holds for two points",
          .x = {"prior distance W"},
          .y = {"W'/W"},
          .series = {{"two points, p = 3", ratios(two_points, 3), Style::line},
                     {"two points, p = 2", ratios(two_points, 2), Style::line},
                     {"two points, p = 1", ratios(two_points, 1)},
                     {"uniform, p = 2", ratios(shifted_uniform_family, 2), Style::dashed}}});
}

COUNTEREXAMPLE(Lipschitz, NeedsThePoincareTerm,
               .statement = "The first term of C_stab is no bound, even if it is doubled: for two "
                            "bumps, a search breaks W' ≤ 2·e^(M/p)·W. The whole of C_stab holds.",
               .source = "Cao, arXiv:2609.07197, §5.3; the instance is this project's own") {
  const auto draw_family = [] {
    const double sd = draw("sd", gen::real(0.25, 0.75));
    const Wave phi = draw_wave();
    const Density bumps = cut_off({Vector::Ones(2), Vector{{-1, 1}}, Vector::Constant(2, sd)});
    const Density shifted([=](double x) { return bumps.log_pdf(x - 0.01); }, {-1.99, 0, 2.01});
    return std::pair(Perturbation<LineMeasure>{bumps, shifted, phi}, phi.bounds());
  };
  expect_counterexample("W'/W ≤ 2·e^(M/2)", 30, [&] {
    const auto family = draw_family();
    expect_at_most("W'/W", distances(family.first, 2).ratio(),
                   2 * std::exp(family.second.oscillation / 2), quadrature_error);
    plot_worst_case(
        [&] { return picture_of("Mass that must cross a valley moves far", family.first); });
  });
  for_all(15, [&] {
    const auto [priors, potential] = draw_family();
    expect_lipschitz_bound("control: W'", priors, potential);
  });
}

COUNTEREXAMPLE(Lipschitz, MomentsDoNotGivePoincare,
               .statement = "Bounded moments and a bounded Poincaré constant C do not imply each "
                            "other. As two bumps at ±1 narrow, their moments stay bounded and C → "
                            "∞. As a uniform law moves away, its moments diverge and C stays 1/π.",
               .source = "Cao, arXiv:2609.07197, §5.1; the instance is this project's own",
               .golden = {"poincare_bumps.json"}) {
  Curve constants;
  Curve second_moments;
  for (const GoldenRow& row : golden_rows("poincare_bumps.json")) {
    const double sd = row["sd"];
    const Density bumps = two_bumps(sd);
    constants.push_back({sd, poincare_constant(bumps)});
    second_moments.push_back({sd, bumps.expectation(square)});
    expect_golden("poincare", row, constants.back().y);
    expect_close("second moment", second_moments.back().y, 1 + square(sd), relative(1e-12));
  }
  expect_above("C at the sd 0.2 over C at 0.5", constants.back().y / constants.front().y, 10);
  record("poincare", "C at the sd 0.2", constants.back().y);
  record({.title = "Two bumps at ±1",
          .x = {"sd of each bump", Scale::linear},
          .y = {"value"},
          .series = {{"Poincaré constant C", constants, Style::line},
                     {"second moment", second_moments, Style::dashed}}});

  const Density apart([](double x) { return std::abs(x) > 0.99 ? 0 : -infinity; },
                      {-1, -0.99, 0.99, 1});
  expect_equal("1/C once the support has two parts", 1 / poincare_constant(apart), 0);

  for (const double n : each("n", {0, 10, 1000})) {
    const Density far = Density::uniform(n, n + 1);
    expect_close("control: C on [n, n + 1]", poincare_constant(far), std::numbers::inv_pi,
                 relative(1e-10));
    expect_above("control: second moment against n²", far.expectation(square), square(n));
  }
}

COUNTEREXAMPLE(
    Lipschitz, NeedsALipschitzPotential,
    .statement =
        "If the potential jumps, priors with a bounded Poincaré constant can push mass across the "
        "jump. The posterior then moves like the prior distance to the power p/(p + 1).",
    .source = "Cao, arXiv:2609.07197, §5.3; the instance is this project's own",
    .golden = {"lipschitz_jump.json"}) {
  for (const GoldenRow& row : golden_rows("lipschitz_jump.json")) {
    const auto priors = mass_across_a_jump(row["width"]);
    const Distances w = distances(priors, row["p"]);
    expect_golden("prior_distance", row, w.prior);
    expect_golden("posterior_distance", row, w.posterior);
    if (row["p"] != 2) continue;
    expect_at_most("C(ν) against Lip(T)·C(μ)", poincare_constant(priors.nu), 3 / std::numbers::pi);
  }
  for (const double p : each("p", {2, 3})) {
    const auto curve = [=](bool restored) {
      return distance_curve(
          powers_of_ten(-6, -3), [=](double e) { return mass_across_a_jump(e, restored); }, p);
    };
    expect_slope("slope of W' against W", curve(false), p / (p + 1));
    expect_slope("control: slope under a Lipschitz potential", curve(true), 1);
  }
}

COUNTEREXAMPLE(Lipschitz, NeedsBoundedOscillation,
               .statement = "The potential |x| is Lipschitz but unbounded. For exponential priors "
                            "that begin at −n, and all have the Poincaré constant 2, the ratio "
                            "W'/W of posterior to prior distance grows like n².",
               .source = "Cao, arXiv:2609.07197, §5.2 and §7; the instance is this project's own",
               .golden = {"lipschitz_oscillation.json"}) {
  const double bound = std::exp(log_stability_constant({.lipschitz = 1, .oscillation = 1}, 2, 2));
  Curve ratios;
  Curve controls;
  for (const GoldenRow& row : golden_rows("lipschitz_oscillation.json")) {
    const double n = row["n"];
    const auto priors = distant_exponentials(n, row["h"]);
    ratios.push_back({n, distances(priors, 2).ratio()});
    controls.push_back({n, distances(distant_exponentials(n, row["h"], true), 2).ratio()});
    expect_golden("ratio", row, ratios.back().y);
    expect_close("W'/W against n²/√240", ratios.back().y, square(n) / std::sqrt(240),
                 relative(2 / n));
    expect_close("C", poincare_constant(priors.mu), 2, relative(1e-3));
    expect_equal("1/oscillation", 1 / oscillation(priors.mu, priors.potential), 0);
    expect_below("control: W'/W under min(|x|, 1), against C_stab", controls.back().y, bound);
  }
  record(
      {.title = "The further the priors from the data, the larger W'/W",
       .x = {"distance n"},
       .y = {"W'/W"},
       .series = {{"Φ = |x|", ratios, Style::line}, {"Φ = min(|x|, 1), the control", controls}}});
}

}  // namespace
}  // namespace bayescheck
