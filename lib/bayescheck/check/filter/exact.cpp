// The check of a filter that draws no random numbers, and must be right up to rounding.

#include "detail.hpp"
#include <bayescheck/check/oracles/joint_gaussian.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck::judging {
namespace {

// A user's own model may be ill-conditioned. This is the least tolerance, by powers of ten, that
// the textbook filter meets with room to spare up to that stage.
double tolerance_for(const FilterProblem& problem, const FilterAnswer& expected, Stage stage,
                     double tolerance) {
  const FilterAnswer textbook = fragile_filter(problem);
  for (;; tolerance *= 10) {
    const auto mismatch = first_mismatch(textbook, expected, problem, tolerance / 30);
    if (!mismatch || mismatch->stage > stage || tolerance > 1) return tolerance;
  }
}

// For a failure that no known fault explains.
std::string other_checks(const FilterProblem& problem, const Mismatch& mismatch) {
  if (mismatch.stage != Stage::filtered) return "";
  if (problem.link == Link::tanh) {
    return "A filter with sigma points, or one that iterates, is meant to differ here, and needs "
           "check calibration --slack.";
  }
  return "A filter that is meant to be approximate, as with inflation or localisation, needs check "
         "calibration --slack, and one that draws random numbers check filter --particles N.";
}

struct ExactCheck {
  Filter filter;
  bool is_fixed;
  bool strict;

  Outcome operator()(Trial& trial) const {
    const auto problem = problem_of<FilterProblem>(trial.which);
    const FilterAnswer expected = condition_jointly(problem, is_fixed ? 100 : 400);
    const FilterAnswer answer = filter(problem);
    for (const Vector& mean : answer.means) trial.digits.add(mean);
    for (const Matrix& cov : answer.covs) trial.digits.add(cov);
    const FilterAnswer observed = aligned(answer, expected, problem.angles);
    double tolerance = trial.tolerance;
    auto mismatch = first_mismatch(observed, expected, problem, tolerance);
    while (mismatch && is_fixed && !strict) {
      const double wider = tolerance_for(problem, expected, mismatch->stage, tolerance);
      if (wider == tolerance) break;
      if (wider > 0.011) {
        return Undecided{
            fmt::format("{} is wrong, but this model costs the textbook filter its digits "
                        "too. --strict fails that; a symmetric update of P or a less vague "
                        "cov may avoid it",
                        mismatch->finding.check)};
      }
      mismatch = first_mismatch(observed, expected, problem, tolerance = wider);
    }
    if (!mismatch) {
      if (tolerance == trial.tolerance) return Pass{};
      return Pass{
          .note = "to " + to_text(tolerance, 1),
          .caveat = "But this model costs the textbook filter some digits, so a problem whose line "
                    "gives a wider figure is held only to that, unless the check is strict."};
    }
    Finding finding = mismatch->finding;
    if (!std::isfinite(finding.observed)) return Fail{finding};
    trial.digits.excuse(finding);
    finding.diagnosis = what_goes_wrong(*mismatch, problem, observed, expected, tolerance);
    if (std::abs(finding.observed / finding.expected - 1) < 1e-4 && is_ordinary(trial.which.tags)) {
      add_sentence(finding, "The error is small: single precision needs a wider tolerance.");
    }
    return Fail{finding, std::bind_front(&ExactCheck::explain, this, answer, *mismatch, tolerance)};
  }

  void explain(const FilterAnswer& answer, const Mismatch& mismatch, double tolerance,
               Finding& wrong, Inquiry& inquiry) const {
    const Case& which = inquiry.which;
    const auto problem = problem_of<FilterProblem>(which);
    const auto differs = [&](const FilterProblem& asked, const FilterAnswer& other) {
      const auto found = first_mismatch(filter(asked), other, problem, tolerance);
      return found && std::isfinite(found->finding.expected);
    };
    if (differs(problem, answer)) {
      return add_sentence(wrong, "Its answers are random, or it keeps a state between requests. A "
                                 "particle or ensemble filter needs check filter --particles N.");
    }
    FilterProblem shorter = problem;
    shorter.steps.resize(mismatch.step + 1);
    if (!shorter.controls.empty()) shorter.controls.resize(mismatch.step + 1);
    if (mismatch.stage == Stage::filtered && shorter.steps.size() < problem.steps.size() &&
        differs(shorter, condition_jointly(shorter, 0))) {
      wrong.where = {which.feature, shorter, which.tags};
    }
    if (is_fixed) {
      // There the subject may lose digits that no explanation does.
      std::erase_if(inquiry.witnesses,
                    [](const Case& other) { return has_tag(other.tags, "long-series"); });
    }
    wrong.fault = known_filter_fault(filter, answer, mismatch.stage, tolerance, inquiry);
    if (is_fixed) find_other_model(wrong, filter, tolerance, inquiry);
    if (!wrong.fault.empty() || !is_ordinary(which.tags)) return;
    add_sentence(wrong, has_tag(which.tags, "outliers")
                            ? "If it rejects outliers on purpose, say --skip outliers."
                            : other_checks(problem, mismatch));
  }
};

}  // namespace

std::function<Outcome(Trial&)> exact_check(const Filter& filter, bool is_fixed, bool strict) {
  return ExactCheck{filter, is_fixed, strict};
}

}  // namespace bayescheck::judging
