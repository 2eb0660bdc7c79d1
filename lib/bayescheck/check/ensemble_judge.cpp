#include <bayescheck/check/batches.hpp>
#include <bayescheck/check/comparison.hpp>
#include <bayescheck/check/ingredients.hpp>
#include <bayescheck/check/joint_gaussian.hpp>
#include <bayescheck/check/judges.hpp>
#include <bayescheck/check/known_faults/known_faults.hpp>
#include <bayescheck/check/ladder.hpp>
#include <bayescheck/check/perturbations.hpp>
#include <bayescheck/check/power.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck {
namespace {

using namespace judging;

// The data lie far from the members, so that an error in the gain stands out from the noise.
std::vector<Case> ensemble_cases(const JudgeOptions& options) {
  Random random(options.seed, "ensemble problems");
  std::vector<Case> cases;
  AnalysisProblem problem{Matrix{{-2, -1, 0, 3}}, scalar(1), scalar(1), scalar(40)};
  const auto add = [&](std::string feature, bool ill_conditioned = false) {
    cases.push_back({std::move(feature), problem, ill_conditioned});
  };
  const auto draw = [&](Index states, Index data, Index members) {
    problem = {2 * random_matrix(states, members, random).array() + 3,
               random_matrix(data, states, random), random_covariance(data, random),
               10 * random_matrix(data, 1, random).array() + 30};
  };
  add("one state, four members and R = 1");
  problem.members.array() += 10;
  add("a non-zero mean");
  problem = {problem.members, scalar(0.5), scalar(4), scalar(40)};
  add("H and R other than 1");
  problem.members = Matrix{{8, 9, 10, 13, 11}, {1, -2, 0, 3, 4}};
  problem.H = Matrix{{1, 0.5}};
  add("two states and a non-square H");
  problem = {problem.members, Matrix{{1, 0.5}, {0, -1}}, Matrix{{1, 0}, {0, 4}}, Vector{{40, -30}}};
  add("several observations");
  problem.R = Matrix{{1, 1}, {1, 4}};
  add("a correlated R");
  const AnalysisProblem dense = problem;
  draw(2, 4, 7);
  add("more observations than states");
  draw(7, 5, 4);
  add("fewer members than states or observations");
  draw(3, 2, 200);
  add("200 members");
  for (const double scale : overall_scales(options.tolerance)) {
    problem = {scale * dense.members, dense.H, square(scale) * dense.R, scale * dense.y};
    add("units of " + to_text(scale, 1));
  }
  problem = {Matrix{{-2, -1, 0, 3}}.array() + 1e8, scalar(1), scalar(1), scalar(1e8 + 4)};
  add("members 1e8 from the origin", true);
  problem = {Matrix{{-2, -1, 0, 3}}, scalar(1), scalar(1e-14), scalar(1)};
  add("a precise observation, R = 1e-14", true);
  return cases;
}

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

Outcome run_square_root(const Analysis& analysis, const AnalysisProblem& problem,
                        Allowance& given) {
  const MeanAndCovariance observed = statistics(ask(analysis, problem, given.random));
  const MeanAndCovariance forecast = statistics(problem.members);
  const MeanAndCovariance exact = condition_once(forecast, problem.H, problem.R, problem.y);
  const auto compare_mean = [&](const Vector& mean) {
    const Vector scales =
        mean_scales(exact.mean, exact.cov) + (exact.mean - forecast.mean).cwiseAbs();
    return compare("the mean of the members", observed.mean, mean, scales, given.tolerance);
  };
  const auto compare_cov = [&](const Matrix& cov) {
    return compare("the covariance of the members", observed.cov, cov, covariance_scales(exact.cov),
                   given.tolerance);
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

Outcome run_stochastic(const Analysis& analysis, const AnalysisProblem& problem, Allowance& given,
                       double& variance_excluded) {
  constexpr Index most_requests = 2400;
  const Index size = problem.members.cols();
  if (given.draws < 2 * size) throw Unsupported("it needs more draws than are allowed");
  Perturbations perturbations(problem, exact_gain(problem), given.tolerance);
  const auto draw = [&](Index requests) {
    for (; requests > 0; --requests) perturbations.add(ask(analysis, problem, given.random));
  };
  const Sequence sequence =
      test_in_batches(given.level, std::min(given.draws / size, most_requests),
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
  outcome.finding = {sequence.failure->statistic, sequence.failure->expected,
                     sequence.failure->observed, diagnosis};
  return outcome;
}

}  // namespace

Judgement judge_ensemble(const Analysis& analysis, EnsembleKind kind, const JudgeOptions& options) {
  const bool stochastic = kind == EnsembleKind::stochastic;
  double variance_excluded = infinity;
  Judgement judgement = climb(
      ensemble_cases(options), options,
      [&](const Case& which, Allowance& given) {
        const auto& problem = problem_of<AnalysisProblem>(which);
        return stochastic ? run_stochastic(analysis, problem, given, variance_excluded)
                          : run_square_root(analysis, problem, given);
      },
      [&] {
        if (!stochastic) return excludes_relative_error(options.tolerance);
        return fmt::format(
            "perturbations whose variance is off by {}% throughout (with probability {})",
            to_text(100 * variance_excluded, 2), stated_power);
      });
  if (stochastic && judgement.verdict == Verdict::pass && variance_excluded > 2) {
    judgement.verdict = Verdict::inconclusive;
    judgement.summary = too_few_draws;
  }
  return judgement;
}

}  // namespace bayescheck
