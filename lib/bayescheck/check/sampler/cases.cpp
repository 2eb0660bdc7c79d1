#include "detail.hpp"

namespace bayescheck {
namespace {

using namespace judging;

// The mean, the variance, H, R and y of a problem in one dimension.
SamplerProblem on_a_line(double mean, double variance, double h, double r, double y,
                         Link link = Link::identity, double beta = 0.8, Index steps = 4) {
  return {scalar(mean), scalar(variance), scalar(h), scalar(r), scalar(y), link, beta, steps};
}

SamplerProblem bounded(SamplerProblem problem, Vector lower, Vector upper) {
  problem.lower = std::move(lower);
  problem.upper = std::move(upper);
  return problem;
}

Case complete(const std::string& feature, SamplerProblem problem, Tags tags,
              const SamplerDemands& demands, const Tags& with) {
  const Index d = problem.mean.size();
  add_tags(tags, {{"bounds", problem.lower.size() > 0},
                  {"modes", problem.link == Link::square},
                  {tag::tanh, problem.link == Link::tanh},
                  {tag::nonzero_mean, !problem.mean.isZero(0)},
                  {"prior-variances", !problem.cov.diagonal().isOnes()},
                  {"correlated-prior", !problem.cov.isDiagonal()},
                  {independence, problem.beta == 1}});
  add_model_tags(tags, d, problem.R);
  if (has_tag(with, "bounds") && problem.lower.size() == 0) {
    problem = bounded(problem, Vector::Constant(d, -infinity), Vector::Constant(d, infinity));
  }
  problem.powers = demands.powers;
  return {feature, problem, tags};
}

}  // namespace

Demand judging::are_powers(const Vector& powers) {
  return {"numbers from 1e-6 to 1, and at most 32 of them", [&powers] {
            return powers.size() <= 32 && (powers.array() >= 1e-6 && powers.array() <= 1).all();
          }};
}

Fields fields_of(SamplerProblem& p) {
  const auto is_a_box = [&p] {
    return p.lower.size() == p.upper.size() && !(p.lower.array() >= p.upper.array()).any();
  };
  return {{"seed", &p.seed, "", fresh},
          {"steps", &p.steps, "", 0, between(p.steps, 1, 10'000)},
          {"beta", &p.beta, "", 0, {"in (0, 1]", [&p] { return p.beta > 0 && p.beta <= 1; }}},
          {"mean", &p.mean, "n"},
          {"cov", &p.cov, "nn", covariance},
          {"H", &p.H, "mn"},
          {"R", &p.R, "mm", covariance},
          {"y", &p.y, "m"},
          {"link", choice(p.link, link_names)},
          {"lower", &p.lower, "n", omissible | holes},
          {"upper", &p.upper, "n", omissible | holes, {"above lower", is_a_box}},
          {"powers", &p.powers, "p", omissible, are_powers(p.powers)},
          {"starts", &p.starts, "kn", points | fresh},
          {"hot_starts", &p.hot_starts, "pkn", points | fresh | omissible}};
}

std::vector<Case> judging::sampler_cases(const SamplerDemands& demands, const Tags& with) {
  std::vector<Case> cases;
  const auto add = [&](const std::string& feature, const SamplerProblem& problem,
                       const Tags& tags = {}) {
    cases.push_back(complete(feature, problem, tags, demands, with));
  };
  const auto in_steps = [](Index steps, SamplerProblem problem) {
    problem.steps = steps;
    return problem;
  };
  const auto add_short = [&](const std::string& feature, const SamplerProblem& problem,
                             Index steps = 1) {
    if (demands.pcn || demands.reversible) add(feature, in_steps(steps, problem));
  };
  const SamplerProblem plain = on_a_line(0, 1, 1, 1, 0);
  add("the prior N(0, 1) and one observation", plain);
  add_short("a single step", plain);
  add_short("two steps", plain, 2);
  add("a weak likelihood, under which the prior matters most", on_a_line(0, 1, 1, 16, 0));
  add("a non-zero prior mean", on_a_line(1, 1, 1, 1, 0, Link::identity, 0.6));
  add("variances other than 1, and β = 1", on_a_line(1, 4, 0.5, 0.25, 2, Link::identity, 1));
  add("the tanh link, and β = 0.3", on_a_line(0.5, 2, 1, 0.5, -0.25, Link::tanh, 0.3, 6));
  const SamplerProblem plane{Vector{{1, -2}}, Matrix{{2, 1.2}, {1.2, 1}}, Matrix{{1, -0.5}},
                             scalar(2), scalar(1)};
  add("a dense prior covariance", plane);
  add_short("a single step in two dimensions", plane);
  const SamplerProblem dense{plane.mean, plane.cov, Matrix{{1, 0.5}, {0, -1}},
                             Matrix{{2, 2}, {2, 4}}, Vector{{1, 1}}};
  add("several observations with a correlated R", dense);
  const SamplerProblem space{Vector{{0.5, 0, -0.5}},
                             Matrix{{1, 0.5, 0}, {0.5, 2, -0.6}, {0, -0.6, 0.75}},
                             Matrix{{1, 0, 1}, {-0.5, 1, 0}},
                             Matrix{{1, 0.25}, {0.25, 0.5}},
                             Vector{{0.5, -0.5}},
                             Link::tanh};
  add("three dimensions and the tanh link", space);
  add_short("a single step under the tanh link", space);
  add("log-likelihoods near −1,000",
      {plain.mean, plain.cov, Matrix::Ones(2, 1), Matrix::Identity(2, 2), Vector{{32, -31.5}}},
      {"tiny-likelihood"});
  add("units of 1e-6",
      {1e-6 * dense.mean, 1e-12 * dense.cov, dense.H, 1e-12 * dense.R, 1e-6 * dense.y},
      {tag::units});

  if (has_tag(with, "bounds")) {
    add("a lower bound, which the posterior presses against",
        bounded(on_a_line(0.5, 1, 1, 1, -1.5), scalar(0), scalar(infinity)));
    add("an upper bound", bounded(on_a_line(0, 1, 1, 1, 1), scalar(-infinity), scalar(0.5)));
    add("an interval", bounded(on_a_line(0, 1, 1, 1, 1), scalar(-0.5), scalar(1)), {"interval"});
    add("a bound on one of two components",
        bounded(plane, Vector{{0, -infinity}}, Vector::Constant(2, infinity)));
    add("a box", bounded(plane, Vector{{-1, -3}}, Vector{{1.5, -1.5}}), {"interval"});
  }
  if (has_tag(with, "modes")) {
    const auto modes = [](double h, double r, double y) {
      return on_a_line(0.4, 2, h, r, y, Link::square, 0.8, 8);
    };
    add("two modes of unequal mass", modes(1, 1, 2));
    add("two modes with a deep valley between", modes(4, 1.5, 3.5));
    add("two narrow modes close together", modes(16, 1.5, 3.5));
  }

  // A scale that adapts for ever hardly biases a Gaussian. It does where the best scale varies.
  add("a hundred steps", in_steps(100, plain), {tag::large, "long-run"});
  add("a hundred steps on a peak beside a plateau",
      on_a_line(0, 100, 1, 0.04, 0.45, Link::tanh, 0.2, 100), {tag::large, "long-run"});
  constexpr Index many = 48;
  add("a flat likelihood in 48 dimensions",
      in_steps(3, {Vector::Zero(many), Matrix::Identity(many, many), Matrix::Zero(1, many),
                   scalar(1), scalar(0)}),
      {tag::large});
  return cases;
}

}  // namespace bayescheck
