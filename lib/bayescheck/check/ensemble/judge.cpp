#include "detail.hpp"
#include <bayescheck/check/engine/ingredients.hpp>
#include <bayescheck/check/engine/statistical.hpp>
#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <memory>

namespace bayescheck {
namespace {

using namespace judging;

MeanAndCovariance statistics(const Matrix& members) {
  const Vector mean = members.rowwise().mean();
  return {mean, scatter(members, mean)};
}

Matrix ask(const Analysis& analysis, AnalysisProblem problem, Random& random) {
  problem.seed = request_seed(random);
  Matrix members = analysis(problem);
  require_shape("the members", members, problem.members.rows(), problem.members.cols());
  return members;
}

Outcome run_square_root(const Analysis& analysis, const AnalysisProblem& problem, Trial& trial) {
  const MeanAndCovariance observed = statistics(ask(analysis, problem, trial.random));
  const MeanAndCovariance forecast = statistics(problem.members);
  const MeanAndCovariance exact = condition_once(forecast, problem.H, problem.R, problem.y);
  const auto compare_mean = [&](const Vector& mean) {
    const Vector scales =
        mean_scales(exact.mean, exact.cov) + (exact.mean - forecast.mean).cwiseAbs();
    return compare("the mean of the members", observed.mean, mean, scales, trial.tolerance);
  };
  const auto compare_cov = [&](const Matrix& cov) {
    return compare("the covariance of the members", observed.cov, cov, covariance_scales(exact.cov),
                   trial.tolerance);
  };
  if (auto finding = compare_mean(exact.mean)) {
    const Vector innovation = problem.y - product(problem.H, forecast.mean);
    finding->diagnosis += known_gain_fault(problem, [&](const Matrix& k) {
      return !compare_mean(forecast.mean + product(k, innovation));
    });
    if (!compare_cov(exact.cov)) {
      finding->diagnosis += " The covariance is right; does a rotation fail to keep the mean?";
    }
    return {.finding = finding};
  }
  auto finding = compare_cov(exact.cov);
  if (finding) {
    finding->diagnosis +=
        known_spread_fault(problem, [&](const Matrix& cov) { return !compare_cov(cov); });
  }
  return {.finding = finding};
}

// Column j is the posterior mean for the prior mean 0 and the datum eⱼ.
Matrix exact_gain(const AnalysisProblem& problem) {
  const MeanAndCovariance prior{Vector::Zero(problem.members.rows()),
                                statistics(problem.members).cov};
  Matrix gain(problem.members.rows(), problem.y.size());
  for (Index j = 0; j < gain.cols(); ++j) {
    gain.col(j) = condition_once(prior, problem.H, problem.R, Vector::Unit(gain.cols(), j)).mean;
  }
  return gain;
}

Outcome run_stochastic(const Analysis& analysis, const AnalysisProblem& problem, Trial& trial,
                       double& variance_excluded) {
  constexpr Index most_requests = 2400;
  const Index size = problem.members.cols();
  if (trial.draws < 2 * size) throw Unsupported("it needs more draws than are allowed");
  Perturbations perturbations(problem, exact_gain(problem), trial.tolerance);
  const auto draw = [&](Index requests) {
    for (; requests > 0; --requests) perturbations.add(ask(analysis, problem, trial.random));
  };
  const Sequence sequence =
      test_in_batches(trial.level, std::min(trial.draws / size, most_requests),
                      std::min(enough_draws / size, most_requests / 8), draw,
                      [&](double level) { return perturbations.tests(level); });
  Outcome outcome{.draws = sequence.draws * size};
  if (!sequence.failure) {
    const double excluded = largest_detectable(sequence.guaranteed, Moment::variance);
    variance_excluded = std::min(variance_excluded, excluded);
    outcome.note = fmt::format("{} updates", sequence.draws);
    return outcome;
  }
  std::string diagnosis =
      known_gain_fault(problem, [&](const Matrix& gain) { return perturbations.fits_gain(gain); });
  if (diagnosis.empty()) diagnosis = perturbations.describe();
  outcome.finding = finding_of(*sequence.failure, diagnosis);
  return outcome;
}

Fields reply_fields(Matrix& members) {
  return {{"members", &members, "kn", points}};
}

}  // namespace

Judgement judge_ensemble(const Analysis& analysis, EnsembleKind kind, const JudgeOptions& options) {
  const bool stochastic = kind == EnsembleKind::stochastic;
  double variance_excluded = infinity;
  const auto run = [&](Trial& trial) {
    const auto problem = problem_of<AnalysisProblem>(trial.which);
    return stochastic ? run_stochastic(analysis, problem, trial, variance_excluded)
                      : run_square_root(analysis, problem, trial);
  };
  const auto excludes = [&]() -> std::optional<std::string> {
    if (!stochastic) return excludes_relative_error(options.tolerance);
    if (variance_excluded > 2) return std::nullopt;
    return fmt::format(
        "perturbations whose variance is off by {}% throughout (with probability {})",
        to_text(100 * variance_excluded, 2), stated_power);
  };
  return examine({ensemble_cases(options), fields_in<AnalysisProblem>, run, excludes}, options);
}

Judge judging::ensemble_judge() {
  static constexpr std::array kinds{"stochastic", "square-root"};
  const auto kind = std::make_shared<EnsembleKind>();
  return {.name = "ensemble",
          .help = "The update of an ensemble Kalman filter",
          .example = "--kind stochastic -- python3 ensemble.py",
          .op = "analysis",
          .problem = fields_in<AnalysisProblem>,
          .demands = {option("kind", choice(*kind, kinds), "Which update it is", {}, required)},
          .run = [=](const Program& program, const JudgeOptions& options) {
            return judge_ensemble(asking<AnalysisProblem>(program, reply_fields), *kind, options);
          }};
}

}  // namespace bayescheck
