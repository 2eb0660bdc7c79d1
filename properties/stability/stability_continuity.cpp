// Kinds of continuity, and the weakest of the results.

#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/models/peak.hpp>
#include <bayescheck/stability/distances.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>

namespace bayescheck {
namespace {

PROPERTY(Stability, KindsOfContinuity,
         .statement =
             "A bounded likelihood that is Lipschitz, or β-Hölder, is Hölder with every "
             "smaller exponent, and so uniformly continuous. Neither step can be reversed.",
         .source = "Cao, arXiv:2609.07197, §2.1") {
  for_all(200, [] {
    const bool is_holder = draw("L is Hölder, and not merely continuous", gen::integer(0, 1)) == 1;
    const Peak peak{.centre = Vector::Zero(2),
                    .depth = draw("depth", gen::real(0, 0.99)),
                    .radius = draw("radius", gen::log_uniform(1e-3, 4)),
                    .beta = is_holder ? draw("β", gen::real(0.1, 1)) : 0};
    const auto point = gen::vector(2, gen::real(-2, 2));
    const Vector x = peak.radius * draw("x/radius", point);
    const Vector y = peak.radius * draw("y/radius", point);
    const double step = (x - y).norm();
    expect_at_most("|L(x) − L(y)| against ω", std::abs(peak.likelihood(x) - peak.likelihood(y)),
                   peak.modulus(step), absolute(8 * epsilon));
    if (!is_holder) return;
    const double exponent = peak.beta * draw("exponent/β", gen::real(0.01, 1));
    expect_at_most("ω against the Hölder bound", peak.modulus(step),
                   peak.holder_constant(exponent) * std::pow(step, exponent),
                   relative(8 * epsilon));
  });

  const auto quotient = [](double beta, double exponent) {
    return [=](double step) {
      return Peak{scalar(0), 0.5, 1, beta}.modulus(step) / std::pow(step, exponent);
    };
  };
  expect_slope("ω/δ is unbounded at β = 1/2", tabulate(powers_of_ten(-9, -5), quotient(0.5, 1)),
               -0.5, Limit::zero);
  expect_above("at a cusp, even ω/δ^0.1 at δ = 1e-200", quotient(0, 0.1)(1e-200), 1e17);
  expect_below("yet that ω tends to 0", quotient(0, 0)(1e-200), 0.01);
}

PROPERTY(Stability, Continuity,
         .statement = "Under a bounded continuous likelihood, ever finer quantisations of a prior "
                      "have posteriors that converge to its posterior.",
         .source = "Cao, arXiv:2609.07197, §2.2") {
  const Potential smooth = [](const Vector& x) { return std::sin(5 * x[0]); };
  const Potential cusp =
      Peak{.centre = scalar(0.3), .depth = 0.9, .radius = 1, .beta = 0}.potential();
  const auto distance_after = [](const Density& prior, const Potential& phi, double p) {
    return [&, p, exact = bayes_update(prior, phi).posterior](double atoms) {
      const auto quantized = bayes_update(quantize(prior, std::lround(atoms)), phi).posterior;
      return wasserstein(quantized, exact.latent(), p);
    };
  };
  const Density uniform = Density::uniform(0, 1);
  const Density normal = Density::normal(0, 1);
  Plot plot{.title = "Posteriors of quantised priors",
            .x = {"atoms n"},
            .y = {"posterior distance W'"},
            .series = {}};
  for (const double p : each("p", {1, 2, 3})) {
    // Equal cells of width 1/n are at the distance (p + 1)^(−1/p)/2n from their midpoints.
    const double cells = std::pow(p + 1, -1 / p) / 2;
    expect_close("prior distance at n = 10", wasserstein(quantize(uniform, 10), uniform, p),
                 cells / 10, relative(1e-12));
    const Curve flat = tabulate({20, 200, 2000, 20'000}, distance_after(uniform, smooth, p));
    expect_slope("slope for a uniform prior", flat, -1);

    const Curve bell = tabulate({10, 100, 1000}, distance_after(normal, smooth, p));
    const Curve rough = tabulate({10, 100, 1000}, distance_after(uniform, cusp, p));
    for (const std::size_t i : {1, 2}) {
      expect_below("Gaussian prior: W' against half that for a tenth of the atoms", bell[i].y,
                   bell[i - 1].y / 2);
      expect_below("the same for a likelihood with no Hölder exponent", rough[i].y,
                   rough[i - 1].y / 2);
    }
    plot.series.push_back({"Gaussian, p = " + to_text(p), bell, Style::line});
    if (p == 2) plot.series.push_back({"uniform, p = 2", flat, Style::dashed});
    if (p == 2) plot.series.push_back({"uniform, p = 2, and a cusp in L", rough});
  }
  record(plot);
}

}  // namespace
}  // namespace bayescheck
