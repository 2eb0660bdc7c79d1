#include "detail.hpp"
#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/engine/ingredients.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <memory>

namespace bayescheck {
namespace {

using namespace judging;

constexpr Index largest_request = 4000;  // so that a slow sampler answers within its time limit
constexpr Index pilot_size = 200;

// Cases of one or two steps show the kernel itself. Longer ones let an error in its target build
// up.
bool shows_kernel(const SamplerProblem& problem) {
  return problem.steps <= 2;
}

class SamplerTrial {
 public:
  SamplerTrial(const Sampler& sampler, const SamplerDemands& demands, Trial& trial)
      : sampler_(sampler),
        demands_(demands),
        problem_(problem_of<SamplerProblem>(trial.which)),
        target_(problem_),
        trial_(trial) {}

  Outcome run(Excluded& excluded) {
    // Whether a slow kernel gets more steps is decided on draws of their own.
    const SamplerProblem as_listed = problem_;
    const Index pilot = shows_kernel(problem_) ? 0 : std::min(pilot_size, trial_.draws / 10);
    if (pilot > 1 && mobility(ask(problem_, pilot)) < 0.25) problem_.steps *= 8;
    const Sequence sequence = test_in_batches(
        trial_.level, trial_.draws - pilot - std::min(diagnostic_draws, trial_.draws / 7),
        enough_draws, [&](Index more) { draw(more); }, [&](double level) { return tests(level); });
    Outcome outcome = sequence.failure
                          ? Outcome{.finding = explain(*sequence.failure)}
                          : judge_movement(moved_, trial_.tolerance, !shows_kernel(problem_));
    outcome.draws = spent_;
    if (outcome.finding) {
      SamplerProblem request = as_listed;
      request.starts = moved_.starts.leftCols(std::min<Index>(moved_.starts.cols(), 3));
      outcome.finding->where = {trial_.which.feature, request, trial_.which.tags};
      if (problem_.steps != request.steps) {
        outcome.finding->check += fmt::format(", with {} steps", problem_.steps);
      }
    } else if (!shows_kernel(problem_)) {
      excluded.add(sequence.guaranteed);
    }
    return outcome;
  }

 private:
  Transitions ask(SamplerProblem request, Index count) {
    spent_ += count;
    request.seed = request_seed(trial_.random);
    request.starts = target_.draw(count, trial_.random);
    const Matrix ends = sampler_(request);
    require_shape("the states", ends, request.starts.rows(), count);
    return {std::move(request.starts), ends};
  }

  void draw(Index count) {
    for (; count > 0; count -= largest_request) {
      const Transitions more = ask(problem_, std::min(count, largest_request));
      moved_.append(more);
      if (demands_.pcn && shows_kernel(problem_)) {
        reference_.append(
            {more.starts, target_.advance(more.starts, target_.pcn(), trial_.random)});
      } else if (!target_.posterior()) {
        reference_.append({more.starts, target_.draw(more.starts.cols(), trial_.random)});
      }
    }
  }

  [[nodiscard]] std::vector<TestResult> tests(double level) const {
    if (shows_kernel(problem_) && demands_.pcn) {
      return test_same_law(target_.kernel_features(moved_, trial_.tolerance),
                           target_.kernel_features(reference_, trial_.tolerance), level);
    }
    if (shows_kernel(problem_) && demands_.reversible) return test_reversibility(moved_, level);
    if (target_.posterior()) return test_law(moved_, *target_.posterior(), level);
    auto [ends, exact] = law_features(moved_.ends, reference_.ends);
    ends.push_back({"the mean of the potential", target_.potentials(moved_.ends)});
    exact.push_back({"the mean of the potential", target_.potentials(reference_.ends)});
    return test_same_law(ends, exact, level);
  }

  Finding explain(const TestResult& failure) {
    Finding finding = finding_of(failure, "A state is not a finite number.");
    if (!moved_.ends.allFinite()) {
      return {"a state", moved_.starts(0, 0), not_a_number, finding.diagnosis};
    }
    if (shows_kernel(problem_) && (demands_.pcn || demands_.reversible)) {
      finding.diagnosis = demands_.pcn
                              ? "The kernel is not pCN at this β."
                              : "The kernel is not reversible, which a valid one need not be.";
    } else {
      finding.diagnosis = "States that start in the posterior leave it.";
      if (problem_.mean.size() == 1 && target_.posterior() && failure.moment != Moment::other) {
        in_users_units(finding);
      }
    }
    if (const std::string known = name_fault(); !known.empty()) finding.diagnosis += " " + known;
    return finding;
  }

  // A single step tells kernels apart best.
  std::string name_fault() {
    SamplerProblem one_step = problem_;
    one_step.steps = 1;
    Transitions seen;
    for (Index left = std::min(diagnostic_draws, trial_.draws - spent_); left > 0;
         left -= largest_request) {
      seen.append(ask(one_step, std::min(left, largest_request)));
    }
    // With few draws, almost any fault would fit.
    if (seen.starts.cols() < largest_request / 2) return "";
    return known_sampler_fault(one_step, seen, trial_.tolerance, trial_.random);
  }

  void in_users_units(Finding& finding) const {
    const double mean = target_.posterior()->mean()[0];
    const double variance = target_.posterior()->variances()[0];
    const double observed_mean = moved_.ends.mean();
    const double observed_variance = (moved_.ends.array() - observed_mean).square().mean();
    const bool mean_is_worse =
        square(observed_mean - mean) / variance > square(observed_variance / variance - 1) / 2;
    finding =
        mean_is_worse
            ? Finding{"the mean of the states", mean, observed_mean, finding.diagnosis}
            : Finding{"the variance of the states", variance, observed_variance, finding.diagnosis};
  }

  const Sampler& sampler_;
  const SamplerDemands& demands_;
  SamplerProblem problem_;
  SamplerTarget target_;
  Trial& trial_;
  Index spent_ = 0;
  Transitions moved_;
  Transitions reference_;  // what pCN does with the same starts, or fresh exact draws
};

Fields reply_fields(Matrix& states) {
  return {{"states", &states, "kn", points}};
}

}  // namespace

Judgement judge_sampler(const Sampler& sampler, const SamplerDemands& demands,
                        const JudgeOptions& options) {
  Excluded excluded;
  return examine({sampler_cases(demands), fields_in<SamplerProblem>,
                  [&](Trial& trial) { return SamplerTrial(sampler, demands, trial).run(excluded); },
                  [&] { return excluded.text(); }},
                 options);
}

Judge judging::sampler_judge() {
  const auto demands = std::make_shared<SamplerDemands>();
  return {.name = "sampler",
          .help = "A Markov kernel",
          .example = "--pcn -- python3 sampler.py",
          .op = "sample",
          .problem = fields_in<SamplerProblem>,
          .demands = {option("reversible", &demands->reversible, "It must also be reversible"),
                      option("pcn", &demands->pcn, "It must also have pCN's proposal and rule")},
          .run = [=](const Program& program, const JudgeOptions& options) {
            return judge_sampler(asking<SamplerProblem>(program, reply_fields), *demands, options);
          }};
}

}  // namespace bayescheck
