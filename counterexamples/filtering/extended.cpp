#include "properties/common.hpp"
#include "properties/sources.hpp"
#include <bayescheck/filter/extended.hpp>
#include <bayescheck/filter/grid.hpp>
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(
    Extended, Diverges,
    .statement =
        "When arctan x is observed precisely as 0, the extended filter overshoots further at each "
        "step while it claims an sd below 1. The exact Bayesian filter stays at 0.",
    .source = cite::warning_in_slides, .golden = {"extended_diverges.json"}) {
  const Model arctan = Model::on_line([](double x) { return std::atan(x); }, 1e-4,
                                      [](double x) { return 1 / (1 + square(x)); });
  const auto model = [&](double start) {
    return StateSpace<Model>{Gaussian(start, 4), LinearModel(1, 1), arctan};
  };
  const TimeSeries data(3, scalar(0));
  const auto diverging = extended::filter(model(2), data).steps;
  const auto control = extended::filter(model(1), data).steps;
  // The start and the forecast are broad, and need no more than a coarse grid. The data do.
  const grid::Grid fine{.lowest = -12, .highest = 16, .points = 3501};
  DiscreteMeasure exact =
      grid::discretize(Gaussian(2, 4), {.lowest = -12, .highest = 16, .points = 57});

  Plot plot{.title = "The state stays at 0",
            .x = {"step", Scale::linear},
            .y = {"estimate", Scale::linear},
            .series = {{"extended, from 2", {{0, 2}}, Style::line},
                       {"extended, from 1", {{0, 1}}, Style::dashed},
                       {"grid, from 2", {{0, 2}}}}};
  for (const GoldenRow& row : golden_rows("extended_diverges.json")) {
    const auto t = static_cast<std::size_t>(row["step"]) - 1;
    exact =
        grid::update(grid::predict(exact, LinearModel(1, 1), fine), arctan, data.at(t)).posterior;
    const std::array means{diverging.at(t).state.mean()[0], control.at(t).state.mean()[0],
                           moments(exact, coordinate).mean};
    expect_golden("estimate", row, means[0]);
    expect_below("its sd", expect_golden("sd", row, std::sqrt(diverging[t].state.variances()[0])),
                 1);
    expect_golden("control_estimate", row, means[1]);
    expect_close("the grid filter's estimate", means[2], 0, absolute(1e-4));
    for (std::size_t k = 0; k < means.size(); ++k) {
      plot.series[k].points.push_back({row["step"], means[k]});
    }
  }
  expect_close("control: the third estimate from 1", control.back().state.mean()[0], 0,
               absolute(0.01));
  record("estimate", "the third estimate from 2", diverging.back().state.mean()[0], 4);
  record(plot);
}

}  // namespace
}  // namespace bayescheck
