// Faults that the diagnosis was not written for. Several come close to one that it knows.

#include "properties/subjects.hpp"
#include "target.hpp"

#include <numbers>

namespace bayescheck::zoo {
namespace {

Sampler likelihood_to_the(double power) {
  return chains([=](const Target& t, const Point& u, Random& r) {
    const Point v = t.proposal(u, r);
    return accepts(power * (t.phi(u) - t.phi(v)), r) ? v : u;
  });
}

Sampler misreading(void (*misread)(SamplerProblem&)) {
  return [=](SamplerProblem problem) {
    misread(problem);
    return CHAINS(t.by_energy(u, t.proposal(u, 1, t.beta, r), r))(problem);
  };
}

Matrix stale_potential(const SamplerProblem& problem) {
  Index step = 0;
  double first = 0;
  return chains([&](const Target& t, const Point& u, Random& r) {
    if (step++ % problem.steps == 0) first = t.phi(u);
    const Point v = t.proposal(u, r);
    return accepts(first - t.phi(v), r) ? v : u;
  })(problem);
}

Point until_accepted(const Target& t, const Point& u, Random& r) {
  for (;;) {
    if (const Point v = t.by_phi(u, t.proposal(u, r), r); v != u) return v;
  }
}

Point uniform_noise(const Target& t, const Point& u, Random& r) {
  const Point z = Point::NullaryExpr(u.size(), [&] { return std::sqrt(12) * (r.uniform() - 0.5); });
  return t.by_phi(u, t.proposal(u, t.rho, 0, r) + t.beta * (t.root * z), r);
}

Point walk_in_logs(const Target& t, const Point& u, Random& r) {
  Point v = t.proposal(u, 1, t.beta, r);
  if (t.problem.lower[0] == 0) v[0] = u[0] * std::exp(r.normal());
  return t.by_energy(u, v, r);
}

Point clipped(const Target& t, const Point& u, Random& r) {
  const Point v = t.proposal(u, 1, t.beta, r).cwiseMax(t.problem.lower).cwiseMin(t.problem.upper);
  return t.by_energy(u, v, r);
}

Specimen sampler(const char* name, const Sampler& subject, const Truth& truth = unnamed("leave it"),
                 const Setting& setting = {}) {
  return sampler_specimen(name, Expected::fails, truth, subject, setting);
}

Specimen filter(const char* name, void (*misread)(FilterStep&),
                void (*misreport)(FilterAnswer&) = nullptr) {
  const Filter subject = [=](FilterProblem problem) {
    if (misread != nullptr) std::ranges::for_each(problem.steps, misread);
    FilterAnswer answer = subjects::kalman_filter(problem);
    if (misreport != nullptr) misreport(answer);
    return answer;
  };
  return {"filter", name, Expected::fails, unnamed(" too "),
          [=](const JudgeOptions& options) { return judge_filter(subject, options); }};
}

Specimen ensemble(const char* name, EnsembleKind kind, void (*misread)(AnalysisProblem&)) {
  const bool stochastic = kind == EnsembleKind::stochastic;
  const Analysis subject = [=](AnalysisProblem problem) {
    misread(problem);
    return (stochastic ? subjects::stochastic_ensemble : subjects::square_root_ensemble)(problem);
  };
  return {stochastic ? "ensemble --kind stochastic" : "ensemble --kind square-root", name,
          Expected::fails, unnamed("The mean of the members is wrong"),
          [=](const JudgeOptions& options) { return judge_ensemble(subject, kind, options); }};
}

Specimen distance(const char* name, double (*subject)(const DistanceProblem&)) {
  return {"distance", name, Expected::fails, unnamed("It is "),
          [=](const JudgeOptions& options) { return judge_distance(subject, options); }};
}

// On the first problem, that is the same as leaving out Q.
Judgement judge_a_certain_start(const JudgeOptions& options) {
  const Filter subject = [](FilterProblem problem) {
    problem.cov.setZero();
    return subjects::kalman_filter(problem);
  };
  return judge_filter(subject, options);
}

void inflate(AnalysisProblem& problem) {
  problem.members += 0.05 * (problem.members.colwise() - problem.members.rowwise().mean().eval());
}

}  // namespace

std::vector<Specimen> slips() {
  const Setting bounded{.with = "bounds"};
  std::vector<Specimen> all{
      sampler("the likelihood has the power 1.5", likelihood_to_the(1.5),
              {"", "likelihood^1.", "loglik", 0.5}),
      sampler("the likelihood has the power 1.8", likelihood_to_the(1.8),
              {"", "likelihood^1.", "loglik", 0.8}),
      sampler("R is taken for a precision",
              misreading([](SamplerProblem& p) { p.R = inverse(p.R); })),
      sampler("the prior's mean is dropped",
              misreading([](SamplerProblem& p) { p.mean.setZero(); }), {"", "leave it", "x1", -1}),
      sampler("the misfit is a mean over the observations",
              misreading([](SamplerProblem& p) { p.R *= static_cast<double>(p.y.size()); }),
              {"is halved", "leave it", "loglik", -0.5}),
      sampler("the current potential is never updated", stale_potential),
      sampler("proposals are repeated until one is accepted", chains(until_accepted)),
      sampler("the uniform number lacks its log", CHAINS([&](const Point& v) {
                return r.uniform() < t.phi(u) - t.phi(v) ? v : u;
              }(t.proposal(u, r)))),
      sampler("pCN's noise is uniform", chains(uniform_noise)),
      sampler("1 − β²/2 for √(1 − β²)",
              CHAINS(t.by_phi(u, t.proposal(u, 1 - square(t.beta) / 2, t.beta, r), r))),
      sampler("proposals from the prior are accepted by the posterior",
              CHAINS(t.by_energy(u, t.proposal(u, 0, 1, r), r)),
              {"prior counts twice", "", "logprior", 1}),
      sampler("a bounded component walks in logs, with no Jacobian", chains(walk_in_logs),
              {"log x1 lacks the Jacobian", "", "log x1", -1}, bounded),
      sampler("a proposal is clipped to the bounds", chains(clipped), unnamed("leave it"), bounded),
      filter("Q is added twice", [](FilterStep& step) { step.Q *= 2; }),
      {"filter", "the start's covariance is dropped", Expected::fails, unnamed(" too "),
       judge_a_certain_start},
      filter("R is halved", [](FilterStep& step) { step.R /= 2; }),
      filter("Q is multiplied by F",
             [](FilterStep& step) { step.Q = times(times(step.F, step.Q), step.F.transpose()); }),
      filter("the log-likelihood has the base 10", nullptr,
             [](FilterAnswer& answer) { *answer.loglik /= std::numbers::ln10; }),
      filter("the smoother leaves the covariances", nullptr,
             [](FilterAnswer& answer) { answer.smoothed_covs = answer.covs; }),
      ensemble("the anomalies are inflated by 5%", EnsembleKind::square_root, inflate),
      ensemble("R is 30% too large", EnsembleKind::stochastic,
               [](AnalysisProblem& p) { p.R *= 1.3; }),
      distance("the square root is taken at any p",
               [](const DistanceProblem& x) { return std::pow(subjects::distance(x), x.p / 2); }),
      distance("the distance is divided by the root of the dimension",
               [](const DistanceProblem& x) {
                 return subjects::distance(x) / std::sqrt(x.a.points.rows());
               })};
  std::ranges::transform(all, all.begin(), costly);
  return all;
}

}  // namespace bayescheck::zoo
