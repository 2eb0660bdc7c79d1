#include "detail.hpp"
#include <bayescheck/check/engine/ingredients.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

using namespace judging;

FilterStep scalar_step(double f, double q, double h, double r, double y) {
  return {scalar(f), scalar(q), scalar(h), scalar(r), scalar(y)};
}

FilterProblem rescaled(FilterProblem problem, double scale) {
  problem.mean *= scale;
  problem.cov *= square(scale);
  for (FilterStep& step : problem.steps) {
    step = {step.F, square(scale) * step.Q, step.H, square(scale) * step.R, scale * step.y};
  }
  return problem;
}

FilterProblem random_problem(Index states, Index data, int steps, Link link, Random& random,
                             bool changing = false) {
  FilterProblem problem{random_matrix(states, 1, random), random_covariance(states, random), link};
  FilterStep step;
  for (int t = 0; t < steps; ++t) {
    if (t == 0 || changing) {
      step = {random_matrix(states, states, random),
              random_covariance(states, random),
              random_matrix(data, states, random),
              random_covariance(data, random),
              {}};
    }
    step.y = random_matrix(data, 1, random);
    problem.steps.push_back(step);
  }
  return problem;
}

void add_feature_tags(Case& which) {
  const auto problem = problem_of<FilterProblem>(which);
  const FilterStep& first = problem.steps[0];
  // At the mean 0, tanh cannot be told from the identity.
  add_tags(which.tags, {{tag::tanh, problem.link == Link::tanh},
                        {tag::nonzero_mean, problem.link != Link::tanh && !problem.mean.isZero(0)},
                        {"several-steps", problem.steps.size() > 1},
                        {"long-series", problem.steps.size() > 20}});
  for (const auto& [f, q, h, r, y] : problem.steps) {
    add_model_tags(which.tags, problem.mean.size(), r);
    add_tags(which.tags,
             {{"coefficients", !f.isIdentity() || !h.isIdentity()},
              {"time-varying", f != first.F || q != first.Q || h != first.H || r != first.R},
              {"gaps", y.array().isNaN().all()}});
  }
}

std::string under(Link link, const std::string& feature) {
  return (link == Link::tanh ? "tanh and " : "") + feature;
}

void add_basic_cases(std::vector<Case>& cases, Link link) {
  FilterProblem problem{scalar(0), scalar(1), link, {scalar_step(1, 1, 1, 1, 1.5)}};
  const auto add = [&](const char* feature) { cases.push_back({under(link, feature), problem}); };
  add("one state, one step and unit variances");
  problem.mean[0] = 0.5;
  add("a non-zero mean");
  problem = {scalar(0.5), scalar(2), link, {scalar_step(1, 0.25, 1, 3, 1.5)}};
  add("variances other than 1");
  problem.steps = {scalar_step(0.8, 0.25, 2, 3, 1.5)};
  add("F and H other than 1");
  for (const double y : {-1.0, 0.5}) problem.steps.push_back(scalar_step(0.8, 0.25, 2, 3, y));
  add("several steps");
  const FilterProblem steady = problem;
  problem.steps[1] = scalar_step(-1.5, 1, 0.5, 0.5, -1);
  add("matrices that change from step to step");
  problem = steady;
  problem.steps[1].y[0] = not_a_number;
  add("a missing observation");
  problem = steady;
  problem.steps[0].y[0] = problem.steps[2].y[0] = not_a_number;
  add("missing observations at the start and the end");

  const Matrix identity = Matrix::Identity(2, 2);
  problem = {Vector{{0.5, -1}},
             identity,
             link,
             {2, {identity, 0.25 * identity, Matrix{{1, 2}}, scalar(1), scalar(2)}}};
  const auto change = [&](const char* feature, const auto& edit) {
    for (FilterStep& step : problem.steps) edit(step);
    add(feature);
  };
  add("two states and a non-square H");
  problem.cov = Matrix{{2, 0.75}, {0.75, 1}};
  change("dense covariances P and Q",
         [](FilterStep& step) { step.Q = Matrix{{0.5, -0.25}, {-0.25, 1}}; });
  change("an F that is not symmetric",
         [](FilterStep& step) { step.F = Matrix{{1, 0.5}, {-0.25, 0.75}}; });
  change("several observations in a step", [](FilterStep& step) {
    step = {step.F, step.Q, Matrix{{1, 2}, {0, -1}}, Matrix{{1, 0}, {0, 4}}, Vector{{2, 1}}};
  });
  change("a correlated R", [](FilterStep& step) { step.R = Matrix{{1, 1}, {1, 4}}; });
}

void add_control_cases(std::vector<Case>& cases, Link link) {
  FilterProblem problem{
      scalar(0), scalar(1), link, {scalar_step(1, 1, 1, 1, 1)}, {{scalar(1), scalar(1)}}};
  const auto add = [&](const std::string& feature) {
    cases.push_back({under(link, feature), problem, {tag::control}});
  };
  add("a control");
  problem.steps.push_back(scalar_step(1, 1, 1, 1, 2));
  problem.controls.push_back(problem.controls[0]);
  add("a control over two steps");
  problem.steps.assign(3, scalar_step(0.8, 0.25, 1, 2, 1));
  problem.controls = {
      {scalar(2), scalar(0.5)}, {scalar(2), scalar(-0.25)}, {scalar(2), scalar(0.75)}};
  add("a control that changes");
  problem.steps[1].y[0] = not_a_number;
  add("a control on a step with no data");
  const Matrix identity = Matrix::Identity(2, 2);
  const Matrix b{{0.5, 0, -1}, {1, 0.25, 0.5}};
  problem = {
      Vector{{0.5, -1}},
      identity,
      link,
      {2, {Matrix{{1, 0.5}, {0, 0.75}}, identity / 4, Matrix{{1, 0}}, scalar(2), scalar(0.5)}},
      {{b, Vector{{1, -2, 0.5}}}, {b, Vector{{0.5, 1, -1}}}}};
  add("two states and three controls");
  problem.controls[1].B *= -0.5;
  add("a B that changes");
  cases.back().tags.emplace_back("time-varying");
}

void add_partial_gap_cases(std::vector<Case>& cases, Link link) {
  const auto add = [&](const std::string& feature, const FilterProblem& problem) {
    cases.push_back({under(link, feature), problem, {tag::partial_gaps}});
  };
  constexpr double gap = not_a_number;
  const Matrix identity = Matrix::Identity(2, 2);
  FilterProblem problem{scalar(0),
                        scalar(1),
                        link,
                        {{scalar(1), scalar(0.25), Vector::Ones(2), identity, Vector{{1.5, gap}}}}};
  add("the last entry of y is missing", problem);
  problem.steps[0] = {scalar(1), scalar(0.25), Vector{{2, 1}}, Matrix{{1, 0}, {0, 3}},
                      Vector{{gap, 1.5}}};
  add("the first entry of y is missing", problem);
  problem = {Vector{{0.5, -1}}, identity, link};
  for (const Vector& y : {Vector{{1, gap, -0.5}}, Vector{{gap, -1, gap}}, Vector{{0.5, -0.5, 0}}}) {
    problem.steps.push_back({0.75 * identity, identity / 4, Matrix{{1, 0}, {0, 1}, {1, 1}},
                             Matrix{{4, 1, 1.5}, {1, 3, -1}, {1.5, -1, 6}}, y});
  }
  add("missing entries and a correlated R", problem);
}

// The innovations stay far from ±π, where rounding would choose their sign.
void add_angle_cases(std::vector<Case>& cases) {
  const auto add = [&](const char* feature, const FilterProblem& problem) {
    cases.push_back({feature, problem, {tag::angles}});
  };
  FilterProblem problem{.mean = scalar(0.5),
                        .cov = scalar(0.04),
                        .steps = {scalar_step(1, 0.01, 1, 0.05, 0.3)},
                        .angles = {{true}, {true}}};
  add("an angle far from ±π", problem);
  problem.mean[0] = 3.1;
  problem.steps[0].y[0] = -3;
  add("an angle that crosses π", problem);
  problem.mean[0] = -3.1;
  problem.steps = {scalar_step(1, 0.01, 1, 0.05, 3), scalar_step(1, 0.01, 1, 0.05, -3.05)};
  add("an angle that crosses −π and back", problem);

  // A heading, its rate, and a length whose innovations are larger than π.
  const Vector sd{{0.15, 0.05, 10}};
  const Matrix cov = sd.cwiseAbs2().asDiagonal();
  problem = {
      .mean = Vector{{2, 1.3, 40}}, .cov = cov, .angles = {{true, false, false}, {false, true}}};
  const auto turn_on = [&](int steps) {
    for (auto t = static_cast<int>(problem.steps.size()) + 1; t <= steps; ++t) {
      const double side = t % 2 == 0 ? 1 : -1;
      problem.steps.push_back({Matrix{{1, 1, 0}, {0, 1, 0}, {0, 0, 1}}, cov / 4,
                               Matrix{{0, 0, 1}, {1, 0, 0}}, Matrix{{200, 0}, {0, 0.09}},
                               Vector{{40 + 7 * side, wrapped(2 + 1.3 * t - side / 10)}}});
    }
  };
  turn_on(2);
  add("an angle beside a length", problem);
  turn_on(12);
  add("an angle that turns several times", problem);
  cases.back().tags.emplace_back("several-turns");
  const Matrix identity = Matrix::Identity(2, 2);
  add("the difference of two angles",
      {.mean = Vector{{3, -2.9}},
       .cov = identity / 25,
       .steps = {2, {identity, identity / 100, Matrix{{1, -1}}, scalar(0.1), scalar(-0.5)}},
       .angles = {{true, true}, {true}}});
}

// Every request then has the keys of what was asked for.
void add_optional_cases(std::vector<Case>& cases, Link link, const JudgeOptions& options) {
  for (const Link each :
       link == Link::tanh ? std::vector{Link::identity, link} : std::vector{link}) {
    if (has_tag(options.with, tag::control)) add_control_cases(cases, each);
    if (has_tag(options.with, tag::partial_gaps)) add_partial_gap_cases(cases, each);
  }
  if (has_tag(options.with, tag::angles)) add_angle_cases(cases);
  for (Case& which : cases) {
    add_feature_tags(which);
    auto& problem = std::any_cast<FilterProblem&>(which.problem);
    const Index n = problem.mean.size();
    if (has_tag(options.with, tag::control)) {
      problem.controls.resize(problem.steps.size(), {Vector::Zero(n), scalar(0)});
    }
    if (has_tag(options.with, tag::angles)) {
      problem.angles.state.resize(n);
      problem.angles.y.resize(problem.steps[0].y.size());
    }
  }
}

}  // namespace

// Their data say little at each step, so that few particles are wasted and the bias is small.
std::vector<Case> judging::particle_cases(const JudgeOptions& options) {
  std::vector<Case> cases;
  FilterProblem problem{scalar(0), scalar(1), Link::identity, {scalar_step(1, 1, 1, 1, 1)}};
  const auto add = [&](const char* feature) { cases.push_back({feature, problem}); };
  add("one state, one step and unit variances");
  problem = {scalar(0.5), scalar(2), Link::identity, {scalar_step(1, 0.5, 1, 3, 2)}};
  add("a non-zero mean and other variances");
  problem.steps = {scalar_step(0.8, 0.25, 2, 9, 3)};
  add("F and H other than 1");
  problem = {scalar(0), scalar(1), Link::identity, {3, scalar_step(1, 0.1, 1, 3, 1)}};
  add("weights that stay even over several steps");
  const FilterProblem even = problem;
  problem.steps[1].y[0] = not_a_number;
  add("a missing observation");
  problem = {scalar(0),
             scalar(1),
             Link::identity,
             {scalar_step(1, 0.05, 1, 0.2, 0.8), scalar_step(1, 0.05, 1, 0.2, 0.5)}};
  add("weights so uneven that it must resample");
  problem = even;
  problem.steps[1] = scalar_step(-1.25, 0.5, 0.5, 1, -1);
  add("matrices that change from step to step");
  problem = {Vector{{0.5, -1}},
             Matrix{{2, 0.75}, {0.75, 1}},
             Link::identity,
             {2,
              {Matrix{{1, 0.5}, {-0.25, 0.75}}, Matrix{{0.5, -0.5}, {-0.5, 1}}, Matrix{{1, 0.5}},
               scalar(4), scalar(1)}}};
  add("two states and dense matrices");
  problem.steps = {{problem.steps[0].F, problem.steps[0].Q, Matrix{{1, 0.5}, {0, -1}},
                    Matrix{{4, 2.5}, {2.5, 4}}, Vector{{1.5, 0.5}}}};
  add("several observations and a correlated R");
  cases.push_back({"units of 1e-6", rescaled(even, 1e-6), {tag::units}});
  problem = {scalar(0),
             scalar(1),
             Link::identity,
             {scalar_step(1, 0.001, 1, 0.002, 0.3), scalar_step(1, 0.0005, 1, 1, 0.5)}};
  cases.push_back({few_survivors, problem, {tag::large}});
  problem = {scalar(0),
             scalar(1),
             Link::identity,
             {{scalar(1), scalar(1), Vector{{1, 0}}, Matrix::Identity(2, 2), Vector{{1, 45}}}}};
  cases.push_back({"log weights near −1,000", problem, {tag::ill_conditioned}});
  add_optional_cases(cases, Link::identity, options);
  std::erase_if(cases, [](const Case& which) { return has_tag(which.tags, "several-turns"); });
  return cases;
}

std::vector<Case> judging::filter_cases(Link link, const JudgeOptions& options) {
  Random random(options.seed, "filter problems");
  std::vector<Case> cases;
  add_basic_cases(cases, Link::identity);
  if (link == Link::tanh) add_basic_cases(cases, link);
  cases.push_back({"more observations than states", random_problem(2, 4, 2, link, random)});
  FilterProblem gappy = random_problem(3, 2, 5, link, random);
  cases.push_back({"three states", gappy});
  gappy.steps[2].y.setConstant(not_a_number);
  cases.push_back({"three states and a missing observation", gappy});
  FilterProblem changing = random_problem(3, 2, 5, link, random, true);
  cases.push_back({"three states and every matrix changing", changing});
  changing.steps[2].y.setConstant(not_a_number);
  cases.push_back({"changing matrices and a missing observation", changing});
  cases.push_back({"nine states", random_problem(9, 5, 2, link, random)});

  // Its variance falls slowly, which tempts a steady-state shortcut.
  FilterProblem level{scalar(1), scalar(4)};
  for (int t = 0; t < 60; ++t) {
    level.steps.push_back(scalar_step(1, 1e-3, 1, 1, random_matrix(1, 1, random)(0, 0)));
  }
  cases.push_back({"sixty steps of one model", level});
  const FilterProblem dense = random_problem(3, 2, 4, Link::identity, random);
  for (const double scale : overall_scales(options.tolerance)) {
    cases.push_back(
        {"sixty steps in units of " + to_text(scale, 1), rescaled(level, scale), {tag::units}});
    cases.push_back(
        {"three states in units of " + to_text(scale, 1), rescaled(dense, scale), {tag::units}});
  }

  const auto add_awkward = [&](const char* feature, FilterProblem problem) {
    cases.push_back({feature, std::move(problem), {tag::ill_conditioned}});
  };
  add_awkward("no process noise, Q = 0",
              {scalar(0), scalar(1), Link::identity, {3, scalar_step(1, 0, 1, 1, 2)}});
  add_awkward("a vague prior, P = 1e17",
              {scalar(0), scalar(1e17), Link::identity, {scalar_step(1, 1, 1, 1, 2)}});
  constexpr double d = 0x1p-27;
  const Matrix identity = Matrix::Identity(3, 3);
  add_awkward("two precise observations that are almost equal",
              {Vector::Zero(3),
               identity / 2,
               Link::identity,
               {{identity, identity / 2, Matrix{{1, 1, 1}, {1, 1, 1 + d}},
                 square(d) * Matrix::Identity(2, 2), Vector::Ones(2)}}});
  add_awkward("singular covariances P and Q",
              {Vector::Zero(3),
               Matrix::Ones(3, 3),
               Link::identity,
               {2, {identity, Matrix::Ones(3, 3), Matrix{{1, 2, 0}}, scalar(1), scalar(2)}}});
  add_optional_cases(cases, link, options);
  std::ranges::stable_partition(cases, [](const Case& which) { return is_ordinary(which.tags); });
  return cases;
}

}  // namespace bayescheck
