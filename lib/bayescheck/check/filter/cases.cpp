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
              {"gaps", y.hasNaN()}});
  }
}

void add_basic_cases(std::vector<Case>& cases, Link link) {
  const std::string prefix = link == Link::tanh ? "tanh and " : "";
  FilterProblem problem{scalar(0), scalar(1), link, {scalar_step(1, 1, 1, 1, 1.5)}};
  const auto add = [&](const char* feature) { cases.push_back({prefix + feature, problem}); };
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

Fields step_fields(FilterStep& s) {
  return {{"F", &s.F, "nn"},
          {"Q", &s.Q, "nn", covariance},
          {"H", &s.H, "mn"},
          {"R", &s.R, "mm", covariance},
          {"y", &s.y, "m", gap}};
}

}  // namespace

Fields fields_of(FilterProblem& p) {
  const auto is_affordable = [&p] {  // the joint Gaussian's cost is cubic
    return !p.steps.empty() && std::ranges::all_of(p.steps, [&](const FilterStep& step) {
      return p.mean.size() * std::ssize(p.steps) + step.y.size() <= 400;
    });
  };
  return {{"mean", &p.mean, "n"},
          {"cov", &p.cov, "nn", covariance},
          {"link", choice(p.link, link_names)},
          {"steps",
           list(p.steps, step_fields),
           "t",
           0,
           {"one or more, within the limit of 400 states in all steps together", is_affordable}}};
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
  std::ranges::for_each(cases, add_feature_tags);
  return cases;
}

}  // namespace bayescheck
