#include "detail.hpp"
#include <bayescheck/check/engine/average.hpp>
#include <bayescheck/check/engine/ingredients.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <algorithm>
#include <memory>

namespace bayescheck {
namespace {

using namespace judging;

constexpr Index many_members = 500;
constexpr double bias_factor = 10;  // N times the bias plus the mean square error, in sds

constexpr const char* if_approximate =
    "One that is meant to be approximate, as with inflation or localisation, needs --kind "
    "asymptotic --slack, or check calibration.";

// Rounding the members moves any of their statistics by a few times as much.
void excuse_rounding(const Finding& finding, const Matrix& members, const Digits& digits) {
  digits.excuse(std::abs(finding.observed - finding.expected) / 10, members.cwiseAbs().maxCoeff());
}

Outcome run_square_root(const Analysis& analysis, Trial& trial) {
  const auto problem = problem_of<AnalysisProblem>(trial.which);
  const Matrix members = ask(analysis, problem, trial.random);
  trial.digits.add(members);
  const MeanAndCovariance observed = statistics(members);
  const MeanAndCovariance forecast = statistics(problem.members);
  const MeanAndCovariance exact = condition_once(forecast, problem.H, problem.R, problem.y);
  const auto wrong_mean =
      compare("the mean of the members", observed.mean, exact.mean,
              mean_scales(exact.mean, exact.cov) + (exact.mean - forecast.mean).cwiseAbs(),
              trial.tolerance);
  const auto wrong_cov = compare("the covariance of the members", observed.cov, exact.cov,
                                 covariance_scales(exact.cov), trial.tolerance);
  auto finding = wrong_mean ? wrong_mean : wrong_cov;
  if (!finding || !members.allFinite()) return outcome_of(finding);
  excuse_rounding(*finding, members, trial.digits);
  finding->diagnosis = wrong_mean ? "The mean of the members is wrong. " +
                                        describe_mean_error(observed.mean, exact.mean, exact.cov)
                                  : "The mean of the members is right.";
  add_sentence(*finding,
               wrong_cov ? "Their covariance is wrong. " +
                               describe_covariance_error(observed.cov, exact.cov, trial.tolerance)
                         : "Their covariance is right.");
  return Fail{
      *finding, [=, &analysis, &trial](Finding& wrong, Inquiry& inquiry) {
        const Matrix again = statistics(ask(analysis, problem, inquiry.random)).cov;
        if (compare("", again, observed.cov, covariance_scales(exact.cov), trial.tolerance)) {
          return add_sentence(wrong, "It varies with the seed. An update that perturbs the data "
                                     "needs --kind stochastic, or --kind asymptotic if it has "
                                     "several passes.");
        }
        wrong.fault = known_square_root_fault(analysis, !wrong_mean, trial.tolerance, inquiry);
        if (wrong.fault.empty() && is_ordinary(trial.which.tags)) {
          add_sentence(wrong, if_approximate);
        }
      }};
}

std::unique_ptr<Experiment> asymptotic_experiment(const Analysis& analysis, double slack,
                                                  Trial& trial) {
  const auto problem = problem_of<AnalysisProblem>(trial.which);
  const MeanAndCovariance exact =
      condition_once(statistics(problem.members), problem.H, problem.R, problem.y);
  return std::make_unique<AverageExperiment>([=, &analysis, &trial] {
    Outputs outputs;
    add_outputs(outputs, statistics(ask(analysis, problem, trial.random)), exact,
                slack + bias_factor / static_cast<double>(problem.members.cols()), "");
    return outputs;
  });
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

class StochasticExperiment final : public Experiment {
 public:
  StochasticExperiment(const Analysis& analysis, Trial& trial)
      : analysis_(analysis),
        trial_(trial),
        problem_(problem_of<AnalysisProblem>(trial.which)),
        perturbations_(problem_, exact_gain(problem_), trial.tolerance) {
    cost = cost_of(problem_);
    plan = {.noun = "updates",
            .first = std::max<Index>(2, 64 / cost.draws),
            .enough = std::min<Index>(400, 10'000 / cost.draws),
            .most = 4800,
            .numbers = problem_.members.cols() * problem_.y.size()};
  }

  std::variant<Matrix, Fail> draw(Index /*one*/) override {
    members_ = ask(analysis_, problem_, trial_.random);
    trial_.digits.add(members_);
    auto values = perturbations_.score(members_);
    if (const auto* fail = std::get_if<Fail>(&values); fail != nullptr && members_.allFinite()) {
      excuse_rounding(fail->finding, members_, trial_.digits);
      return with_explanation(fail->finding);
    }
    if (scores.empty()) scores = perturbations_.scores();
    return values;
  }

  Fail describe(const Evidence& evidence) override {
    return with_explanation(perturbations_.describe(evidence));
  }

 private:
  Fail with_explanation(const Finding& finding) {
    trial_.digits.excuse(0.01 * std::sqrt(problem_.R.diagonal().minCoeff()),
                         members_.cwiseAbs().maxCoeff());
    if (!finding.fault.empty()) return {finding};
    return {finding, [this](Finding& wrong, Inquiry& inquiry) {
              wrong.fault = known_stochastic_fault(analysis_, trial_.tolerance, inquiry);
              if (!wrong.fault.empty()) return;
              add_sentence(wrong, "A scheme that is exact only for large ensembles, such as ES-MDA "
                                  "or a serial update, needs --kind asymptotic, and one without "
                                  "perturbations --kind square-root.");
              add_sentence(wrong, if_approximate);
            }};
  }

  const Analysis& analysis_;
  Trial& trial_;
  AnalysisProblem problem_;
  Perturbations perturbations_;
  Matrix members_;  // the last answer
};

Examination examination(const Analysis& subject, EnsembleKind kind, double slack,
                        const JudgeOptions& options) {
  const Analysis analysis = guarded(subject);
  if (kind == EnsembleKind::asymptotic) {
    return {.cases = large_ensemble_cases(many_members, options),
            .fields = fields_in<AnalysisProblem>,
            .begin = [=](Trial& trial) { return asymptotic_experiment(analysis, slack, trial); },
            .measured = "the average update"};
  }
  if (slack != usual_slack) throw std::invalid_argument("--slack needs --kind asymptotic");
  Examination result{ensemble_cases(options), fields_in<AnalysisProblem>};
  if (kind == EnsembleKind::square_root) {
    result.run = [=](Trial& trial) { return run_square_root(analysis, trial); };
  } else {
    result.begin = [=](Trial& trial) {
      return std::make_unique<StochasticExperiment>(analysis, trial);
    };
    result.measured = "the perturbations";
  }
  return result;
}

Fields reply_fields(Matrix& members) {
  return {{"members", &members, "kn", points}};
}

}  // namespace

Matrix judging::scatter(const Matrix& members, const Vector& centre) {
  const Matrix anomalies = members.colwise() - centre;
  return product(anomalies, Matrix(anomalies.transpose())) / (members.cols() - 1);
}

MeanAndCovariance judging::statistics(const Matrix& members) {
  const Vector mean = members.rowwise().mean();
  return {mean, scatter(members, mean)};
}

Matrix judging::ask(const Analysis& analysis, AnalysisProblem problem, Random& random) {
  problem.seed = request_seed(random);
  Matrix members = analysis(problem);
  require_shape("the members", members, problem.members.rows(), problem.members.cols());
  return members;
}

Judgement judge_ensemble(const Analysis& analysis, EnsembleKind kind, const JudgeOptions& options) {
  return examine(examination(analysis, kind, usual_slack, options), options);
}

Judgement judge_large_ensemble(const Analysis& analysis, double slack,
                               const JudgeOptions& options) {
  Require("judge_large_ensemble").between("slack", slack, 0, most_slack);
  return examine(examination(analysis, EnsembleKind::asymptotic, slack, options), options);
}

Judge judging::ensemble_judge() {
  static constexpr std::array kinds{"stochastic", "square-root", "asymptotic"};
  const auto slack = std::make_shared<double>(usual_slack);
  const auto kind = std::make_shared<EnsembleKind>();
  return {.name = "ensemble",
          .help = "The update of an ensemble Kalman filter",
          .example = "--kind stochastic -- python3 ensemble.py",
          .op = "analysis",
          .problem = fields_in<AnalysisProblem>,
          .demands = {option("kind", choice(*kind, kinds), "Which update it is", {}, required),
                      slack_option(*slack)},
          .examination = [=](const Program& program, const JudgeOptions& options) {
            return examination(asking<AnalysisProblem>(program, reply_fields), *kind, *slack,
                               options);
          }};
}

}  // namespace bayescheck
