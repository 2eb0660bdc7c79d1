// The Poincaré constant cannot be replaced by a bounded support or by moments.

#include <bayescheck/models/hypotheses.hpp>
#include <bayescheck/models/sharpness.hpp>
#include <bayescheck/stability/poincare.hpp>
#include <bayescheck/suite/claim.hpp>

#include <numbers>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(Lipschitz, FailsWithoutPoincare,
               .statement = "For two-point priors on [0, 1] and a Lipschitz potential, W'/W → ∞ at "
                            "every p > 1.",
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

COUNTEREXAMPLE(Lipschitz, MomentsDoNotGivePoincare,
               .statement =
                   "As two Gaussian bumps at ±1 narrow, their moments stay bounded and C → ∞; "
                   "as a uniform law moves away, its moments diverge and C stays 1/π.",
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

  for (const double n : each("n", {0, 10, 1000})) {
    const Density far = Density::uniform(n, n + 1);
    expect_close("control: C on [n, n + 1]", poincare_constant(far), std::numbers::inv_pi,
                 relative(1e-10));
    expect_above("control: second moment against n²", far.expectation(square), square(n));
  }
}

}  // namespace
}  // namespace bayescheck
