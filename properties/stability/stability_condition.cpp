#include <bayescheck/models/darcy.hpp>
#include <bayescheck/models/potentials.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>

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
         .statement = "The worst ratio W'₂/W₂ over small displacements of a prior lies between "
                      "√(sup L/Z) and C_stab, and a displaced prior attains it.",
         .source = "This project's own; derived in docs/stability.md",
         .golden = {"condition_darcy.json", "condition_gaussian.json"}) {
  const LineMeasure prior = darcy::gaussian_prior(0);
  for (const GoldenRow& row : golden_rows("condition_darcy.json")) {
    const darcy::Observation observation{.datum = row["datum"], .noise = row["noise"]};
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
    for_all(10, [&] {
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

}  // namespace
}  // namespace bayescheck
