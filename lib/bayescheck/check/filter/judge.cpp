#include "detail.hpp"
#include <bayescheck/check/oracles/joint_gaussian.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck {
namespace {

using namespace judging;

std::string what_goes_wrong(const Mismatch& mismatch, const FilterProblem& problem,
                            const FilterAnswer& observed, const FilterAnswer& expected,
                            double tolerance) {
  const auto& [finding, stage, t, of_mean] = mismatch;
  if (stage == Stage::loglik) {
    const double gap = finding.observed - finding.expected;
    return fmt::format("Every mean and covariance is right, but the log-likelihood is {} too {}.",
                       to_text(std::abs(gap), 4), gap > 0 ? "high" : "low");
  }
  const bool smoothed = stage == Stage::smoothed;
  const auto means = smoothed ? &FilterAnswer::smoothed_means : &FilterAnswer::means;
  const auto covs = smoothed ? &FilterAnswer::smoothed_covs : &FilterAnswer::covs;
  const Matrix& right = (expected.*covs)[t];
  const auto covariance_is = [&](const Matrix& other) {
    return !compare("", (observed.*covs)[t], other, covariance_scales(right), tolerance);
  };
  std::string text =
      fmt::format("{} wrong output is the {} at step {}{}. ",
                  smoothed ? "The filter is right. Going back, the smoother's first" : "The first",
                  of_mean ? "mean" : "covariance", t + 1,
                  problem.steps[t].y.hasNaN() ? ", which has no data" : "");
  if (of_mean) {
    text += describe_mean_error((observed.*means)[t], (expected.*means)[t], right);
    if ((observed.*covs).empty()) return text;
    if (covariance_is(right)) return text + " The covariance there is right.";
    text += " The covariance there is wrong too. ";
  }
  text += describe_covariance_error((observed.*covs)[t], right, tolerance);
  if (!smoothed && covariance_is(t > 0 ? observed.covs[t - 1] : problem.cov)) {
    text += " It has not changed in this step.";
  }
  return text;
}

Outcome run_case(const Filter& filter, Trial& trial) {
  const Case& which = trial.which;
  const double tolerance = trial.tolerance;
  const auto problem = problem_of<FilterProblem>(which);
  const FilterAnswer observed = filter(problem);
  const FilterAnswer expected = condition_jointly(problem);
  for (const Vector& mean : observed.means) trial.digits.add(mean);
  for (const Matrix& cov : observed.covs) trial.digits.add(cov);
  const auto mismatch = first_mismatch(observed, expected, tolerance);
  if (!mismatch) return {};
  Finding finding = mismatch->finding;
  if (!std::isfinite(finding.observed)) return {finding};
  trial.digits.excuse(finding);
  finding.diagnosis = what_goes_wrong(*mismatch, problem, observed, expected, tolerance);
  if (std::abs(finding.observed / finding.expected - 1) < 1e-4 && is_ordinary(which.tags)) {
    add_sentence(finding, "The error is small: single precision needs a wider tolerance.");
  }
  return {finding, [=, &filter](Finding& wrong, Inquiry& inquiry) {
            FilterProblem shorter = problem;
            shorter.steps.resize(mismatch->step + 1);
            if (mismatch->stage == Stage::filtered && shorter.steps.size() < problem.steps.size() &&
                first_mismatch(filter(shorter), condition_jointly(shorter), tolerance)) {
              wrong.where = {which.feature, shorter, which.tags};
            }
            wrong.fault = known_filter_fault(filter, observed, mismatch->stage, tolerance, inquiry);
          }};
}

Examination examination(const Filter& filter, Link link, const JudgeOptions& options) {
  return {.cases = filter_cases(link, options),
          .fields = fields_in<FilterProblem>,
          .run = [=](Trial& trial) { return run_case(filter, trial); },
          .defining = {tag::tanh}};
}

Fields reply_fields(FilterAnswer& a) {
  return {{"means", &a.means, "tn"},
          {"covs", &a.covs, "tnn"},
          {"loglik", &a.loglik, "", omissible},
          {"smoothed_means", &a.smoothed_means, "tn", omissible},
          {"smoothed_covs", &a.smoothed_covs, "tnn", omissible}};
}

Judge command(const char* name, const char* help, Link link) {
  return {.name = name,
          .help = help,
          .example = "-- python3 filter.py",
          .op = "filter",
          .problem = fields_in<FilterProblem>,
          .examination = [=](const Program& program, const JudgeOptions& options) {
            return examination(asking<FilterProblem>(program, reply_fields), link, options);
          }};
}

}  // namespace

std::optional<Mismatch> judging::first_mismatch(const FilterAnswer& observed,
                                                const FilterAnswer& expected, double tolerance) {
  const std::size_t steps = expected.means.size();
  std::optional<Mismatch> found;
  const auto check_states = [&](Stage stage, auto means, auto covs) {
    const bool smoothed = stage == Stage::smoothed;
    const char* kind = smoothed ? "smoothed " : "";
    for (std::size_t k = 0; k < (expected.*means).size(); ++k) {
      const std::size_t t = smoothed ? steps - 1 - k : k;
      const auto check = [&](bool of_mean, auto list, const Matrix& scales) {
        const char* name = of_mean ? "mean" : "covariance";
        if (smoothed && (observed.*list).empty()) return;
        if ((observed.*list).size() != steps) {
          throw std::length_error(fmt::format("there must be {} {}{}s, but there are {}", steps,
                                              kind, name, (observed.*list).size()));
        }
        const auto finding = compare(fmt::format("the {}{} at step {}", kind, name, t + 1),
                                     (observed.*list)[t], (expected.*list)[t], scales, tolerance);
        if (finding && !found) found = {*finding, stage, t, of_mean};
      };
      check(true, means, mean_scales((expected.*means)[t], (expected.*covs)[t]));
      check(false, covs, covariance_scales((expected.*covs)[t]));
    }
  };
  check_states(Stage::filtered, &FilterAnswer::means, &FilterAnswer::covs);
  if (observed.loglik && !found) {
    const double scale = std::abs(*expected.loglik) + static_cast<double>(steps);
    const auto finding = compare("the log-likelihood", scalar(*observed.loglik),
                                 scalar(*expected.loglik), scalar(scale), tolerance);
    if (finding) found = {*finding, Stage::loglik, steps - 1, false};
  }
  check_states(Stage::smoothed, &FilterAnswer::smoothed_means, &FilterAnswer::smoothed_covs);
  return found;
}

Judgement judge_filter(const Filter& filter, const JudgeOptions& options) {
  return examine(examination(filter, Link::identity, options), options);
}

Judgement judge_extended(const Filter& filter, const JudgeOptions& options) {
  return examine(examination(filter, Link::tanh, options), options);
}

Judge judging::filter_judge() {
  return command("filter", "A Kalman filter, with its smoother if it has one", Link::identity);
}

Judge judging::extended_judge() {
  return command("extended", "An extended Kalman filter", Link::tanh);
}

}  // namespace bayescheck
