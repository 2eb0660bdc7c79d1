#include "detail.hpp"
#include <bayescheck/check/oracles/joint_gaussian.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck {
namespace {

using namespace judging;

struct Mismatch {
  Finding finding;
  std::size_t steps;  // how many it takes to see it
  std::function<Matrix(const FilterAnswer&)> quantity;
  Matrix scales;
};

std::optional<Mismatch> first_mismatch(const FilterAnswer& observed, const FilterAnswer& expected,
                                       double tolerance) {
  const std::size_t steps = expected.means.size();
  std::optional<Mismatch> found;
  const auto check = [&](const std::string& what, std::size_t needed, const auto& quantity,
                         const Matrix& scales) {
    if (found) return;
    if (auto finding = compare(what, quantity(observed), quantity(expected), scales, tolerance)) {
      found = {*finding, needed, quantity, scales};
    }
  };
  const auto check_states = [&](bool optional, auto means, auto covs) {
    const char* kind = optional ? "smoothed " : "";
    if (optional && (expected.*means).empty()) return;
    for (std::size_t t = 0; t < steps; ++t) {
      const auto check_list = [&](const char* name, auto list, const Matrix& scales) {
        if (optional && (observed.*list).empty()) return;
        if ((observed.*list).size() != steps) {
          throw std::length_error(fmt::format("there must be {} {}{}s, but there are {}", steps,
                                              kind, name, (observed.*list).size()));
        }
        check(
            fmt::format("the {}{} at step {}", kind, name, t + 1), optional ? steps : t + 1,
            [=](const FilterAnswer& answer) -> Matrix { return (answer.*list)[t]; }, scales);
      };
      check_list("mean", means, mean_scales((expected.*means)[t], (expected.*covs)[t]));
      check_list("covariance", covs, covariance_scales((expected.*covs)[t]));
    }
  };
  check_states(false, &FilterAnswer::means, &FilterAnswer::covs);
  if (observed.loglik) {
    check(
        "the log-likelihood", steps,
        [](const FilterAnswer& answer) -> Matrix { return scalar(*answer.loglik); },
        scalar(std::abs(*expected.loglik) + static_cast<double>(steps)));
  }
  check_states(true, &FilterAnswer::smoothed_means, &FilterAnswer::smoothed_covs);
  return found;
}

Outcome run_case(const Filter& filter, const Case& which, double tolerance) {
  auto problem = problem_of<FilterProblem>(which);
  const FilterAnswer observed = filter(problem);
  const auto mismatch = first_mismatch(observed, condition_jointly(problem), tolerance);
  if (!mismatch) return {};

  Finding finding = mismatch->finding;
  const auto& quantity = mismatch->quantity;
  if (std::isfinite(finding.observed)) {
    finding.diagnosis = known_filter_fault(problem, [&](const FilterAnswer& faulty) {
      return !compare("", quantity(faulty), quantity(observed), mismatch->scales, tolerance);
    });
  }
  if (finding.diagnosis.empty() && std::abs(finding.observed / finding.expected - 1) < 1e-4 &&
      !has_tag(which, tag::ill_conditioned)) {
    finding.diagnosis = "The error is small: single precision needs a wider tolerance.";
  }
  if (mismatch->steps < problem.steps.size()) {
    problem.steps.resize(mismatch->steps);
    if (first_mismatch(filter(problem), condition_jointly(problem), tolerance)) {
      finding.where = {which.feature, problem, which.tags};
    }
  }
  return {.finding = finding};
}

Judgement judge(const Filter& filter, Link link, const JudgeOptions& options) {
  return examine({filter_cases(link, options), fields_in<FilterProblem>,
                  [&](Trial& trial) { return run_case(filter, trial.which, trial.tolerance); },
                  [&] { return excludes_relative_error(options.tolerance); }},
                 options);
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
          .run = [=](const Program& program, const JudgeOptions& options) {
            return judge(asking<FilterProblem>(program, reply_fields), link, options);
          }};
}

}  // namespace

Judgement judge_filter(const Filter& filter, const JudgeOptions& options) {
  return judge(filter, Link::identity, options);
}

Judgement judge_extended(const Filter& filter, const JudgeOptions& options) {
  return judge(filter, Link::tanh, options);
}

Judge judging::filter_judge() {
  return command("filter", "A Kalman filter, with its smoother if it has one", Link::identity);
}

Judge judging::extended_judge() {
  return command("extended", "An extended Kalman filter", Link::tanh);
}

}  // namespace bayescheck
