#include "properties/subjects.hpp"

#include <bayescheck/filter/ensemble.hpp>
#include <bayescheck/filter/extended.hpp>
#include <bayescheck/mcmc/pcn.hpp>
#include <bayescheck/transport/wasserstein.hpp>

namespace bayescheck::subjects {
namespace {

template <typename Kernel>
Matrix sample(const SamplerProblem& problem) {
  const auto potential =
      [&, whiten = Gaussian(problem.y, problem.R).coordinates().whiten](const Vector& x) {
        return whiten(problem.H * apply_link(problem.link, x)).squaredNorm() / 2;
      };
  const Kernel kernel(Gaussian(problem.mean, problem.cov), potential, problem.beta);
  Random random(problem.seed);
  Matrix states = problem.starts;
  for (auto state : states.colwise()) state = kernel.advance(state, random, problem.steps);
  return states;
}

Model linked(const Matrix& matrix, Link link, const Matrix& noise) {
  return {[=](const Vector& x) -> Vector { return matrix * apply_link(link, x); },
          Gaussian(Vector::Zero(matrix.rows()), noise),
          [=](const Vector& x) -> Matrix { return matrix * link_slopes(link, x).asDiagonal(); }};
}

}  // namespace

StateSpace<LinearModel> linear_model(const FilterProblem& problem) {
  std::vector<LinearModel> dynamics;
  std::vector<LinearModel> observations;
  for (const FilterStep& step : problem.steps) {
    dynamics.emplace_back(step.F, step.Q);
    observations.emplace_back(step.H, step.R);
  }
  return {Gaussian(problem.mean, problem.cov), dynamics, observations};
}

StateSpace<Model> model(const FilterProblem& problem) {
  std::vector<Model> dynamics;
  std::vector<Model> observations;
  for (const FilterStep& step : problem.steps) {
    dynamics.push_back(linked(step.F, problem.link, step.Q));
    observations.push_back(linked(step.H, problem.link, step.R));
  }
  return {Gaussian(problem.mean, problem.cov), dynamics, observations};
}

TimeSeries data(const FilterProblem& problem) {
  TimeSeries series;
  for (const FilterStep& step : problem.steps) series.push_back(step.y);
  return series;
}

FilterAnswer answer(const kalman::Filtered& filtered, const std::vector<Gaussian>& smoothed) {
  FilterAnswer result{.loglik = filtered.log_likelihood};
  for (const kalman::Update& step : filtered.steps) {
    result.means.push_back(step.state.mean());
    result.covs.push_back(step.state.covariance());
  }
  for (const Gaussian& state : smoothed) {
    result.smoothed_means.push_back(state.mean());
    result.smoothed_covs.push_back(state.covariance());
  }
  return result;
}

FilterAnswer kalman_filter(const FilterProblem& problem) {
  const auto space = linear_model(problem);
  return answer(kalman::filter(space, data(problem)), kalman::smooth(space, data(problem)).states);
}

FilterAnswer extended_filter(const FilterProblem& problem) {
  return answer(extended::filter(model(problem), data(problem)));
}

Matrix pcn(const SamplerProblem& problem) {
  return sample<Pcn>(problem);
}

Matrix random_walk(const SamplerProblem& problem) {
  return sample<RandomWalk>(problem);
}

Matrix stochastic_ensemble(const AnalysisProblem& problem) {
  Random random(problem.seed);
  return ensemble::stochastic_update(problem.members, LinearModel(problem.H, problem.R), problem.y,
                                     random);
}

Matrix square_root_ensemble(const AnalysisProblem& problem) {
  return ensemble::square_root_update(problem.members, LinearModel(problem.H, problem.R),
                                      problem.y);
}

double distance(const DistanceProblem& problem) {
  return wasserstein(DiscreteMeasure(problem.a.points, problem.a.weights),
                     DiscreteMeasure(problem.b.points, problem.b.weights), problem.p);
}

}  // namespace bayescheck::subjects
