#include "detail.hpp"

namespace bayescheck {

using namespace judging;

Fields fields_of(SamplerProblem& p) {
  return {{"seed", &p.seed, "", fresh},
          {"steps", &p.steps, "", 0, between(p.steps, 1, 10'000)},
          {"beta", &p.beta, "", 0, {"in (0, 1]", [&p] { return p.beta > 0 && p.beta <= 1; }}},
          {"mean", &p.mean, "n"},
          {"cov", &p.cov, "nn", covariance},
          {"H", &p.H, "mn"},
          {"R", &p.R, "mm", covariance},
          {"y", &p.y, "m"},
          {"link", choice(p.link, link_names)},
          {"starts", &p.starts, "kn", points | fresh}};
}

std::vector<Case> judging::sampler_cases(const SamplerDemands& demands) {
  std::vector<Case> cases;
  SamplerProblem problem{scalar(0), scalar(1), scalar(1), scalar(1), scalar(0)};
  const auto add = [&](std::string feature) { cases.push_back({std::move(feature), problem}); };
  const auto add_short = [&](const std::string& feature, Index steps = 1) {
    if (!demands.pcn && !demands.reversible) return;
    add(feature);
    std::any_cast<SamplerProblem&>(cases.back().problem).steps = steps;
  };
  add("the prior N(0, 1) and one observation");
  add_short("a single step");
  add_short("two steps", 2);
  problem.R = scalar(16);
  add("a weak likelihood, under which the prior matters most");
  problem = {scalar(1), scalar(1), scalar(1), scalar(1), scalar(0), Link::identity, 0.6};
  add("a non-zero prior mean");
  problem = {scalar(1), scalar(4), scalar(0.5), scalar(0.25), scalar(2), Link::identity, 1};
  add("variances other than 1, and β = 1");
  problem = {scalar(0.5), scalar(2), scalar(1), scalar(0.5), scalar(-0.25), Link::tanh, 0.3, 16};
  add("the tanh link, and β = 0.3");
  problem = {Vector{{1, -2}}, Matrix{{2, 1.2}, {1.2, 1}}, Matrix{{1, -0.5}}, scalar(2), scalar(1)};
  add("a dense prior covariance");
  add_short("a single step in two dimensions");
  problem = {problem.mean, problem.cov, Matrix{{1, 0.5}, {0, -1}}, Matrix{{2, 2}, {2, 4}},
             Vector{{1, 1}}};
  add("several observations with a correlated R");
  const SamplerProblem dense = problem;
  problem = {Vector{{0.5, 0, -0.5}},
             Matrix{{1, 0.5, 0}, {0.5, 2, -0.6}, {0, -0.6, 0.75}},
             Matrix{{1, 0, 1}, {-0.5, 1, 0}},
             Matrix{{1, 0.25}, {0.25, 0.5}},
             Vector{{0.5, -0.5}},
             Link::tanh};
  add("three dimensions and the tanh link");
  add_short("a single step under the tanh link");
  problem = {1e-6 * dense.mean, 1e-12 * dense.cov, dense.H, 1e-12 * dense.R, 1e-6 * dense.y};
  cases.push_back({"units of 1e-6", problem, {tag::units}});
  return cases;
}

}  // namespace bayescheck
