#include "cases.hpp"
#include "properties/sources.hpp"
#include "properties/subjects.hpp"
#include <bayescheck/check/judges.hpp>
#include <bayescheck/filter/ensemble.hpp>
#include <bayescheck/models/lorenz96.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace bayescheck {
namespace {

PROPERTY(Ensemble, SquareRootIsExact,
         .statement =
             "The square-root ensemble update gives exactly the Kalman update of its members' own "
             "mean and covariance. A rotation keeps both, and inflation scales the covariance.",
         .source = "Hunt, Kostelich and Szunyogh (2007), Physica D 230") {
  for_all(200, [] {
    const Index n = draw("states", gen::integer(1, 5));
    const Index m = draw("data", gen::integer(1, 5));
    const Matrix members =
        draw("members", gen::matrix(n, draw("N", gen::integer(2, 12)), gen::real(-2, 4)));
    const LinearModel observation(draw("H", gen::matrix(m, n, gen::real(-2, 2))),
                                  draw_covariance("R", m));
    Vector y = draw("y, missing where above 3", gen::vector(m, gen::real(-3, 4)));
    y = (y.array() > 3).select(not_a_number, y);
    const Gaussian exact = kalman::update(ensemble::statistics(members), observation, y).state;
    const auto expect_statistics = [&](const std::string& label, const Matrix& result,
                                       double scale) {
      const Vector mean = result.rowwise().mean();
      const Matrix anomalies = result.colwise() - mean;
      expect_close(label + ": mean", mean, exact.mean(), filter_rounding);
      expect_close(label + ": covariance", anomalies * anomalies.transpose() / (result.cols() - 1),
                   square(scale) * exact.covariance(), filter_rounding);
    };
    Random random(draw("seed", gen::integer(0, 1000)));
    const Matrix analysis = ensemble::square_root_update(members, observation, y);
    expect_statistics("analysis", analysis, 1);
    expect_statistics("rotated and inflated",
                      ensemble::inflate(ensemble::rotate(analysis, random), 1.5), 1.5);
    expect_close("stochastic analysis with centred perturbations: mean",
                 ensemble::stochastic_update(members, observation, y, random).rowwise().mean(),
                 exact.mean(), filter_rounding);
  });
}

PROPERTY(Ensemble, PropagatesAnyLaw,
         .statement = "Members that pass through nonlinear, noisy dynamics have the law of the "
                      "Bayesian forecast, although it is far from Gaussian.",
         .source = cite::slides, .evidence = Evidence::statistical) {
  const Gaussian start(-1, 4);
  const Model dynamics = bent(2, 0.25);
  Matrix members = start.sample(random_stream(), scaled_by_effort(10'000));
  DiscreteMeasure law = grid::discretize(start, wide_grid);
  for (const double step : each("step", {1, 2, 3})) {
    members = ensemble::predict(members, dynamics, random_stream());
    const Eigen::ArrayXd centres =
        law.points().row(0).unaryExpr([&](double x) { return dynamics(scalar(x))[0]; });
    const auto cdf = [&](double x) {  // of a mixture of N(centre, 1/4)
      const auto below = [=](double centre) {
        return std::erfc(std::numbers::sqrt2 * (centre - x)) / 2;
      };
      return law.weights().dot(centres.unaryExpr(below).matrix());
    };
    expect_passes("the members against the Bayesian forecast",
                  test_cdf(members.row(0), cdf, level_for(3)));
    law = grid::predict(law, dynamics, wide_grid);
    if (step < 3) continue;
    Curve density;
    for (Index i = 0; i < law.size(); ++i) {
      density.push_back({law.points()(0, i), 10 * law.weights()[i]});
    }
    record({.title = "After three steps of x + 2·cos x and noise",
            .x = {"x", Scale::linear},
            .y = {"density", Scale::linear},
            .series = {{"members", histogram(members.row(0), -8, 4, 60), Style::bars},
                       {"Bayesian forecast", restrict_to(density, -8, 4), Style::line}}});
  }
}

// A lightly damped oscillator with a known start, whose position is measured at every fifth step.
struct Oscillator {
  static constexpr std::size_t steps = 25;
  Gaussian start{Vector{{1, 0}}, Matrix::Zero(2, 2)};
  LinearModel dynamics{Matrix{{0.98, 0.15}, {-0.15, 0.98}}, 0.02 * Matrix::Identity(2, 2)};
  LinearModel observation{Matrix{{1, 0}}, scalar(0.02)};
  Simulation truth = simulate({start, dynamics, observation}, steps, random_stream());

  Oscillator() {
    for (std::size_t t = 1; t <= steps; ++t) {
      if (t % 5 != 0) truth.data[t - 1][0] = not_a_number;
    }
  }

  [[nodiscard]] std::vector<Matrix> run(Index members) const {
    std::vector<Matrix> history;
    ensemble::filter({start, dynamics, observation}, truth.data, {.members = members},
                     random_stream(),
                     [&](std::size_t /*step*/, const Matrix& now) { history.push_back(now); });
    return history;
  }
  [[nodiscard]] std::vector<kalman::Update> exact() const {
    return kalman::filter({start, dynamics, observation}, truth.data).steps;
  }
};

PROPERTY(Ensemble, ConvergesAtRootN,
         .statement = "On a linear model, the stochastic ensemble filter nears the Kalman filter "
                      "like 1/√N, from N = 20 members to 2,000.",
         .source = cite::slides, .evidence = Evidence::experiment) {
  const Oscillator problem;
  const auto exact = problem.exact();
  const Index runs = scaled_by_effort(150);
  Curve replicates;
  const Curve errors = tabulate({20, 60, 200, 600, 2000}, [&](double members) {
    Vector squares = Vector::Zero(runs);
    for (double& sum : squares) {
      const auto history = problem.run(std::lround(members));
      for (std::size_t t = 0; t < Oscillator::steps; ++t) {
        sum +=
            (history[t].rowwise().mean() - exact[t].state.mean()).squaredNorm() / Oscillator::steps;
      }
      replicates.push_back({members, std::sqrt(sum)});
    }
    return std::sqrt(squares.mean());
  });
  const double slope = expect_rate("slope", replicates, -0.5, {.decades = 2});
  for (std::size_t i = 2; i < errors.size(); ++i) {
    const Given given("N = " + to_text(errors[i].x));
    expect_close("local slope over the last decade", std::log10(errors[i].y / errors[i - 2].y),
                 -0.5, absolute(0.07));
  }
  record("slope", "slope", slope, 3);
  const auto root_n = [&](double n) { return errors[2].y * std::sqrt(errors[2].x / n); };
  record({.title = "The ensemble mean against the Kalman filter",
          .x = {"members N"},
          .y = {"rms error"},
          .series = {{"stochastic filter", errors},
                     {"slope −1/2", tabulate({20, 2000}, root_n), Style::dashed}}});
}

Curve against_step(const std::function<double(std::size_t)>& value, std::size_t steps) {
  Curve curve;
  for (std::size_t t = 0; t < steps; ++t) curve.push_back({static_cast<double>(t + 1), value(t)});
  return curve;
}

PROPERTY(Ensemble, SpreadsThenContracts,
         .statement = "From a known start, an ensemble spreads out on average under model noise. "
                      "At each update it contracts, and moves towards the datum.",
         .source = cite::slides, .evidence = Evidence::experiment) {
  constexpr std::size_t steps = Oscillator::steps;
  constexpr int runs = 200;
  const Oscillator problem;
  const auto exact = problem.exact();
  Vector spread = Vector::Zero(steps + 1);
  Matrix misfits = Matrix::Zero(2, steps / 5);  // to each datum: a step before it, and after it
  for (int run = 0; run < runs; ++run) {
    for (Index t = 0; const Matrix& members : problem.run(20)) {
      spread[++t] += ensemble::statistics(members).variances().sum() / runs;
      if ((t - 1) % 5 < 3) continue;
      const double datum = problem.truth.data[(t - 1) / 5 * 5 + 4][0];
      misfits((t - 1) % 5 - 3, (t - 1) / 5) +=
          (members.row(0).array() - datum).square().mean() / runs;
    }
  }
  for (const auto misfit : misfits.colwise()) {
    expect_below("the members' mean square gap to a datum, against the step before", misfit[1],
                 misfit[0]);
  }
  for (Index t = 1; t < spread.size(); ++t) {
    const Given given("t = " + std::to_string(t));
    if (t % 5 == 0) {
      expect_below("spread² after an update, against the step before", spread[t], spread[t - 1]);
    } else {
      expect_above("spread² without data, against the step before", spread[t], spread[t - 1]);
    }
    expect_close("spread² against the Kalman variance", spread[t],
                 exact[t - 1].state.variances().sum(), relative(0.15));
  }

  const auto few = problem.run(20);
  Curve members;
  for (Index i = 0; i < 20; ++i) {
    std::ranges::copy(against_step([&](std::size_t t) { return few[t](0, i); }, steps),
                      std::back_inserter(members));
    members.push_back(break_in_line);
  }
  record(
      {.title = "Twenty members, with data at every fifth step",
       .x = {"step t", Scale::linear},
       .y = {"position", Scale::linear},
       .series = {
           {"members", members, Style::faint},
           {"truth", against_step([&](std::size_t t) { return problem.truth.states[t][0]; }, steps),
            Style::line},
           {"data",
            against_step([&](std::size_t t) { return problem.truth.data[t][0]; }, steps)}}});

  Vector many = problem.run(200)[17].row(0);
  std::sort(many.begin(), many.end());
  const auto mark = [](double x) { return Curve{{x, 0}, {x, 1.8}}; };
  record({.title = "200 members at t = 18",
          .x = {"position", Scale::linear},
          .y = {"density", Scale::linear},
          .series = {
              {"members", histogram(many, many.mean() - 1.2, many.mean() + 1.2, 20), Style::bars},
              {"mean", mark(many.mean()), Style::line},
              {"median", mark(many.segment(99, 2).mean()), Style::dashed}}});
}

PROPERTY(Ensemble, Lorenz96,
         .statement = "On the 40 chaotic variables of Lorenz-96, the rms error of the stochastic "
                      "ensemble filter is 0.22 and that of the square-root one is 0.18, each "
                      "within 0.015. A run without data loses all skill.",
         .source = "The benchmark figures of the DAPPER package", .evidence = Evidence::experiment,
         .golden = {"lorenz96_published.json", "lorenz96_step.json"}) {
  // A twin cannot see an error in the model that both of its halves share.
  const auto rows = golden_rows("lorenz96_step.json");
  Vector x(rows.size());
  for (Index i = 0; const GoldenRow& row : rows) x[i++] = row["x"];
  for (Index i = 0; const GoldenRow& row : rows) expect_golden("next", row, lorenz96::step(x)[i++]);
  constexpr Index spin_up = 400;
  constexpr Index cycles = spin_up + 1000;
  const auto errors_of = [&](const lorenz96::Twin& twin, const ensemble::Options& options) {
    Vector errors(cycles);
    ensemble::filter(
        twin.model, twin.truth.data, options, random_stream(),
        [&](std::size_t t, const Matrix& members) {
          errors[static_cast<Index>(t)] =
              std::sqrt((members.rowwise().mean() - twin.truth.states[t]).array().square().mean());
        });
    return errors;
  };
  const auto score = [&](const Vector& errors) { return errors.tail(cycles - spin_up).mean(); };
  Plot plot{.title = "Lorenz-96: the first 400 cycles",
            .x = {"cycle", Scale::linear},
            .y = {"RMSE"},
            .series = {}};
  const auto show = [&](const std::string& name, const Vector& errors) {
    plot.series.push_back(
        {name, against_step([&](std::size_t t) { return errors[static_cast<Index>(t)]; }, spin_up),
         Style::line});
  };

  // A right filter loses the truth now and then, and never finds it again. So the 5,000 scored
  // cycles come from five twins, and their median counts.
  std::vector<lorenz96::Twin> twins;
  while (twins.size() < 5) twins.push_back(lorenz96::twin(cycles, random_stream()));
  double earlier_score = 1;  // that of the data alone
  for (const GoldenRow& row : golden_rows("lorenz96_published.json")) {
    const bool square_root = row["square_root"] != 0;
    const ensemble::Options options{.members = std::lround(row["members"]),
                                    .square_root = square_root,
                                    .inflation = row["inflation"],
                                    .rotation = square_root};
    std::vector<Vector> runs(twins.size());
    std::ranges::transform(twins, runs.begin(),
                           [&](const auto& twin) { return errors_of(twin, options); });
    std::ranges::sort(runs, {}, score);
    const std::string name = square_root ? "square-root" : "stochastic";
    const std::string key = square_root ? "square_root" : "stochastic";
    expect_golden("rmse", row, score(runs[2]));
    expect_below("RMSE against that of the filter before", score(runs[2]),
                 std::exchange(earlier_score, score(runs[2])));
    record(key + "_rmse", name + " filter: RMSE", score(runs[2]), 3);
    record(key + "_worst_rmse", name + " filter: RMSE of the worst twin", score(runs[4]), 3);
    show(name, runs[2]);
  }

  // The climate's own standard deviation is 3.6.
  for (Vector& y : twins[0].truth.data) y.setConstant(not_a_number);
  const Vector free_errors = errors_of(twins[0], {.members = 10});
  const double free_run = score(free_errors);
  show("free run", free_errors);
  expect_above("RMSE of a free run", free_run, 3.3);
  record("free_rmse", "free run: RMSE", free_run, 3);
  record(plot);
}

PROPERTY(
    Ensemble, ChaosLimitsForecasts,
    .statement =
        "In the chaotic Lorenz-96 model a small error doubles in the published 0.42 units of time, "
        "within 0.025. So a forecast loses all skill, even from a start that is right to 1e-9.",
    .source = "Lorenz and Emanuel (1998), Journal of the Atmospheric Sciences 55",
    .evidence = Evidence::experiment, .golden = {"lorenz96_doubling.json"}) {
  constexpr double dt = 0.05;
  constexpr double tiny = 1e-7;
  constexpr int steps = 40'000;
  Vector x = lorenz96::twin(1, random_stream()).truth.states[0];
  Vector direction = random_stream().normal(x.size()).normalized();
  double doublings = 0;
  for (int t = 0; t < steps; ++t) {
    const Vector neighbour = lorenz96::step(x + tiny * direction);
    x = lorenz96::step(x);
    doublings += std::log2((neighbour - x).norm() / tiny);
    direction = (neighbour - x).normalized();
  }
  for (const GoldenRow& row : golden_rows("lorenz96_doubling.json")) {
    expect_golden("doubling_time", row, steps * dt / doublings);
  }
  record("doubling_time", "time in which a small error doubles", steps * dt / doublings, 3);

  Plot plot{.title = "A better start only delays the loss of skill",
            .x = {"time", Scale::linear},
            .y = {"RMSE of the forecast"},
            .series = {}};
  for (const double error : each("the error at the start", {1e-3, 1e-6, 1e-9})) {
    Vector truth = x;
    Vector forecast = x + error * random_stream().normal(x.size());
    Curve errors;
    for (int t = 1; t <= 500; ++t) {
      truth = lorenz96::step(truth);
      forecast = lorenz96::step(forecast);
      errors.push_back({t * dt, std::sqrt((forecast - truth).array().square().mean())});
    }
    expect_above("RMSE at the time 25, against half the climate's sd", errors.back().y, 1.8);
    plot.series.push_back({"from " + to_text(error, 1), errors, Style::line});
  }
  record(plot);
}

PROPERTY(Ensemble, PassesItsJudge,
         .statement =
             "The library's stochastic ensemble update has the law N(x + K(y − Hx), KRKᵀ), and "
             "its square-root update is exact, on every problem of “check ensemble”.",
         .source = cite::strict_judges, .evidence = Evidence::statistical) {
  expect_judged_right(
      "stochastic",
      [](const auto& options) {
        return judge_ensemble(subjects::stochastic_ensemble, EnsembleKind::stochastic, options);
      },
      2);
  expect_judged_right(
      "square-root",
      [](const auto& options) {
        return judge_ensemble(subjects::square_root_ensemble, EnsembleKind::square_root, options);
      },
      2);
}

}  // namespace
}  // namespace bayescheck
