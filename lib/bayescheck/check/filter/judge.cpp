#include "detail.hpp"
#include <bayescheck/check/engine/average.hpp>
#include <bayescheck/check/engine/model_fields.hpp>
#include <bayescheck/core/detail/require.hpp>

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
  const Vector& y = problem.steps[t].y;
  const Matrix& right = (expected.*covs)[t];
  const auto covariance_is = [&](const Matrix& other) {
    return !compare("", (observed.*covs)[t], other, covariance_scales(right), tolerance);
  };
  std::string text =
      fmt::format("{} wrong output is the {} at step {}{}. ",
                  smoothed ? "The filter is right. Going back, the smoother's first" : "The first",
                  of_mean ? "mean" : "covariance", t + 1,
                  !y.hasNaN()          ? ""
                  : present(y).empty() ? ", which has no data"
                                       : ", where some data are missing");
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
        return {
            .note = fmt::format("{} is wrong, but this model costs the textbook filter its digits "
                                "too. --strict fails that; a symmetric update of P or a less vague "
                                "cov may avoid it",
                                mismatch->finding.check),
            .inconclusive = true};
      }
      mismatch = first_mismatch(observed, expected, problem, tolerance = wider);
    }
    if (!mismatch) {
      if (tolerance == trial.tolerance) return {};
      return {.note = "to " + to_text(tolerance, 1),
              .caveat =
                  "But this model costs the textbook filter some digits, so a problem whose line "
                  "gives a wider figure is held only to that, unless the check is strict"};
    }
    Finding finding = mismatch->finding;
    if (!std::isfinite(finding.observed)) return {finding};
    trial.digits.excuse(finding);
    finding.diagnosis = what_goes_wrong(*mismatch, problem, observed, expected, tolerance);
    if (std::abs(finding.observed / finding.expected - 1) < 1e-4 && is_ordinary(trial.which.tags)) {
      add_sentence(finding, "The error is small: single precision needs a wider tolerance.");
    }
    return {finding, std::bind_front(&ExactCheck::explain, this, answer, *mismatch, tolerance)};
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
      find_other_model(wrong, filter, tolerance, inquiry);
    }
    if (wrong.fault.empty()) {
      wrong.fault = known_filter_fault(filter, answer, mismatch.stage, tolerance, inquiry);
    }
    if (!wrong.fault.empty() || !is_ordinary(which.tags)) return;
    add_sentence(wrong, has_tag(which.tags, "outliers")
                            ? "If it rejects outliers on purpose, say --skip outliers."
                            : other_checks(problem, mismatch));
  }
};

// With no particles, the check is exact.
Examination examination(const Filter& filter, const ParticleDemands& demands,
                        const JudgeOptions& options) {
  const FixedModel& model = demands.model;
  const bool is_fixed = model.mean.size() > 0;
  const bool is_random = demands.particles > 0;
  Examination result{.cases = is_fixed    ? fixed_model_cases(model, is_random, options)
                              : is_random ? particle_cases(options)
                                          : filter_cases(model.link, options),
                     .fields = fields_in<FilterProblem>,
                     .optional = {tag::control, tag::partial_gaps, tag::angles},
                     .defining = {tag::tanh}};
  if (!is_random) {
    if (demands.slack != ParticleDemands().slack) {
      throw std::invalid_argument("--slack needs --particles");
    }
    result.run = ExactCheck{filter, is_fixed, options.strict};
    return result;
  }
  for (Case& which : result.cases) {
    std::any_cast<FilterProblem&>(which.problem).particles = demands.particles;
  }
  result.begin = [=](Trial& trial) { return particle_experiment(filter, demands, trial); };
  result.measured = "the average answer";
  return result;
}

Fields fixed_model_fields(FixedModel& model) {
  return model_fields(model) + Fields{{"angles", group(model.angles, angle_fields), "", omissible}};
}

Fields reply_fields(FilterAnswer& a) {
  return {{"means", &a.means, "tn"},
          {"covs", &a.covs, "tnn"},
          {"loglik", &a.loglik, "", omissible},
          {"smoothed_means", &a.smoothed_means, "tn", omissible},
          {"smoothed_covs", &a.smoothed_covs, "tnn", omissible}};
}

Judge command(const char* name, const char* help, Link link) {
  const auto demands =
      std::make_shared<ParticleDemands>(ParticleDemands{.particles = 0, .model = {.link = link}});
  Fields options{option("model FILE", group(demands->model, fixed_model_fields),
                        "Send only this model, for a filter that has it compiled in", {},
                        omissible)};
  if (link == Link::identity) {
    options.push_back(option("particles N", &demands->particles,
                             "Judge the average answer of a filter with so many particles",
                             between(demands->particles, 10, 1e8), omissible));
    options.push_back(slack_option(demands->slack));
  }
  return {.name = name,
          .help = help,
          .example = "-- python3 filter.py",
          .op = "filter",
          .problem = fields_in<FilterProblem>,
          .demands = options,
          .examination = [=](const Program& program, const JudgeOptions& settings) {
            return examination(asking<FilterProblem>(program, reply_fields), *demands, settings);
          }};
}

}  // namespace

FilterAnswer judging::aligned(FilterAnswer answer, const FilterAnswer& other,
                              const Angles& angles) {
  for (const auto list : {&FilterAnswer::means, &FilterAnswer::smoothed_means}) {
    for (std::size_t t = 0; t < std::min((answer.*list).size(), (other.*list).size()); ++t) {
      Vector& mean = (answer.*list)[t];
      const Vector& near = (other.*list)[t];
      for (Index i = 0; i < std::ssize(angles.state) && mean.size() == near.size(); ++i) {
        if (angles.state[i]) mean[i] = near[i] + wrapped(mean[i] - near[i]);
      }
    }
  }
  return answer;
}

std::optional<Mismatch> judging::first_mismatch(const FilterAnswer& answer,
                                                const FilterAnswer& expected,
                                                const FilterProblem& problem, double tolerance) {
  const FilterAnswer observed = aligned(answer, expected, problem.angles);
  // An exact datum leaves a variance of 0, of which no error is a small share.
  const FilterStep& first = problem.steps[0];
  const Matrix least = (problem.cov + first.Q) * (first.R.diagonal().minCoeff() == 0 ? 1e-6 : 0);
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
      if ((expected.*means)[t].size() == 0 || (expected.*covs).empty()) continue;
      check(true, means, mean_scales((expected.*means)[t], (expected.*covs)[t] + least));
      check(false, covs, covariance_scales((expected.*covs)[t] + least));
    }
  };
  check_states(Stage::filtered, &FilterAnswer::means, &FilterAnswer::covs);
  if (observed.loglik && expected.loglik && !found) {
    const double scale = std::abs(*expected.loglik) + static_cast<double>(steps);
    const auto finding = compare("the log-likelihood", scalar(*observed.loglik),
                                 scalar(*expected.loglik), scalar(scale), tolerance);
    if (finding) found = {*finding, Stage::loglik, steps - 1, false};
  }
  check_states(Stage::smoothed, &FilterAnswer::smoothed_means, &FilterAnswer::smoothed_covs);
  return found;
}

Judgement judge_filter(const Filter& filter, const JudgeOptions& options) {
  return examine(examination(filter, {.particles = 0}, options), options);
}

Judgement judge_extended(const Filter& filter, const JudgeOptions& options) {
  return examine(examination(filter, {.particles = 0, .model = {.link = Link::tanh}}, options),
                 options);
}

Judgement judge_fixed_filter(const Filter& filter, const FixedModel& model,
                             const JudgeOptions& options) {
  Require("judge_fixed_filter").some("the size of the mean", model.mean.size());
  return examine(examination(filter, {.particles = 0, .model = model}, options), options);
}

Judgement judge_particle_filter(const Filter& filter, const ParticleDemands& demands,
                                const JudgeOptions& options) {
  const Require require("judge_particle_filter");
  require.some("particles", demands.particles);
  require.between("slack", demands.slack, 0, most_slack);
  if (demands.model.link != Link::identity) require.fail("only a linear model has a known answer");
  return examine(examination(filter, demands, options), options);
}

Judge judging::filter_judge() {
  return command("filter", "A Kalman or particle filter, with its smoother if it has one",
                 Link::identity);
}

Judge judging::extended_judge() {
  return command("extended", "An extended Kalman filter", Link::tanh);
}

}  // namespace bayescheck
