#include "properties/sources.hpp"
#include <bayescheck/filter/variational.hpp>
#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/suite/claim.hpp>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(
    Variational, FindsOneMode,
    .statement =
        "With h = x², the answer depends on the start, and hides a second mode that holds 45% of "
        "the mass.",
    .source = cite::warning_in_slides, .golden = {"variational_modes.json"}) {
  const auto mode_from = [](double start, const Model& observation) {
    const StateSpace<Model> model{Gaussian(0.1, 0.5), LinearModel(1, 0.5), observation};
    return variational::smooth(model, {scalar(1)}, {.start = TimeSeries(2, scalar(start))})
        .trajectory.states[0]
        .mean()[0];
  };
  const Model parabola = Model::on_line(square, 0.01, [](double x) { return 2 * x; });
  const auto misfit = [](const Vector& x) { return square(1 - square(x[0])) / 0.02; };
  const Density posterior = bayes_update(Density::normal(0.1, 1), misfit).posterior.latent();
  Curve modes;
  for (const GoldenRow& row : golden_rows("variational_modes.json")) {
    const double mode = mode_from(row["start"], parabola);
    expect_golden("mode", row, mode);
    expect_golden("mass_elsewhere", row, mode > 0 ? posterior.cdf(0) : posterior.survival(0));
    expect_close("control: a linear h from the same start",
                 mode_from(row["start"], LinearModel(1, 0.01)), 100.1 / 101, relative(1e-12));
    modes.push_back({mode, posterior.pdf(mode)});
  }
  record("hidden_mass", "mass of the mode that the default start misses", posterior.cdf(0), 3);
  record({.title = "Each start finds one mode",
          .x = {"x", Scale::linear},
          .y = {"density", Scale::linear},
          .series = {{"posterior", trace([&](double x) { return posterior.pdf(x); }, -1.4, 1.4),
                      Style::line},
                     {"answers", modes}}});
}

}  // namespace
}  // namespace bayescheck
