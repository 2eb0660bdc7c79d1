#include <bayescheck/check/batches.hpp>
#include <bayescheck/check/comparison.hpp>
#include <bayescheck/check/ingredients.hpp>
#include <bayescheck/check/judges.hpp>
#include <bayescheck/check/known_faults/known_faults.hpp>
#include <bayescheck/check/ladder.hpp>
#include <bayescheck/check/power.hpp>
#include <bayescheck/check/sampler_target.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>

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

std::vector<Case> sampler_cases(const SamplerDemands& demands) {
  std::vector<Case> cases;
  SamplerProblem problem{scalar(0), scalar(1), scalar(1), scalar(1), scalar(0)};
  const auto add = [&](std::string feature) { cases.push_back({std::move(feature), problem}); };
  const auto add_short = [&](const std::string& feature, Index steps = 1) {
    if (!demands.pcn && !demands.reversible) return;
    add(feature);
    std::get<SamplerProblem>(cases.back().problem).steps = steps;
  };
  add("the prior N(0, 1) and one observation");
  add_short("a single step");
  add_short("two steps", 2);
  problem.R = scalar(16);
  add("a weak likelihood, under which the prior matters most");
  problem = {scalar(1), scalar(1), scalar(1), scalar(1), scalar(0), Link::identity, 0.6};
  add("a non-zero prior mean");
  problem = {scalar(1), scalar(4), scalar(0.5), scalar(0.25), scalar(2), Link::identity, 1};
  add("variances other than 1, and β = 1");
  problem = {scalar(0.5), scalar(2), scalar(1), scalar(0.5), scalar(-0.25), Link::tanh, 0.3, 16};
  add("the tanh link, and β = 0.3");
  problem = {Vector{{1, -2}}, Matrix{{2, 1.2}, {1.2, 1}}, Matrix{{1, -0.5}}, scalar(2), scalar(1)};
  add("a dense prior covariance");
  add_short("a single step in two dimensions");
  problem = {problem.mean, problem.cov, Matrix{{1, 0.5}, {0, -1}}, Matrix{{2, 2}, {2, 4}},
             Vector{{1, 1}}};
  add("several observations with a correlated R");
  const SamplerProblem dense = problem;
  problem = {Vector{{0.5, 0, -0.5}},
             Matrix{{1, 0.5, 0}, {0.5, 2, -0.6}, {0, -0.6, 0.75}},
             Matrix{{1, 0, 1}, {-0.5, 1, 0}},
             Matrix{{1, 0.25}, {0.25, 0.5}},
             Vector{{0.5, -0.5}},
             Link::tanh};
  add("three dimensions and the tanh link");
  add_short("a single step under the tanh link");
  problem = {1e-6 * dense.mean, 1e-12 * dense.cov, dense.H, 1e-12 * dense.R, 1e-6 * dense.y};
  add("units of 1e-6");
  return cases;
}

class SamplerTrial {
 public:
  SamplerTrial(const Sampler& sampler, const SamplerDemands& demands, const Case& which,
               Allowance& given)
      : sampler_(sampler),
        demands_(demands),
        which_(which),
        problem_(problem_of<SamplerProblem>(which)),
        target_(problem_),
        given_(given) {}

  Outcome run(Excluded& excluded) {
    // Whether a slow kernel gets more steps is decided on draws of their own.
    const SamplerProblem as_listed = problem_;
    const Index pilot = shows_kernel(problem_) ? 0 : std::min(pilot_size, given_.draws / 10);
    if (pilot > 1 && mobility(ask(problem_, pilot)) < 0.25) problem_.steps *= 8;
    const Sequence sequence = test_in_batches(
        given_.level, given_.draws - pilot - std::min(diagnostic_draws, given_.draws / 7),
        enough_draws, [&](Index more) { draw(more); }, [&](double level) { return tests(level); });
    Outcome outcome = sequence.failure
                          ? Outcome{.finding = explain(*sequence.failure)}
                          : judge_movement(moved_, given_.tolerance, !shows_kernel(problem_));
    outcome.draws = spent_;
    if (outcome.finding) {
      SamplerProblem request = as_listed;
      request.starts = moved_.starts.leftCols(std::min<Index>(moved_.starts.cols(), 3));
      outcome.finding->where = {which_.feature, request};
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
    request.seed = request_seed(given_.random);
    request.starts = target_.draw(count, given_.random);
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
            {more.starts, target_.advance(more.starts, target_.pcn(), given_.random)});
      } else if (!target_.posterior()) {
        reference_.append({more.starts, target_.draw(more.starts.cols(), given_.random)});
      }
    }
  }

  [[nodiscard]] std::vector<TestResult> tests(double level) const {
    if (shows_kernel(problem_) && demands_.pcn) {
      return test_same_law(target_.kernel_features(moved_, given_.tolerance),
                           target_.kernel_features(reference_, given_.tolerance), level);
    }
    if (shows_kernel(problem_) && demands_.reversible) return test_reversibility(moved_, level);
    if (target_.posterior()) return test_law(moved_, *target_.posterior(), level);
    auto [ends, exact] = law_features(moved_.ends, reference_.ends);
    ends.push_back({"the mean of the potential", target_.potentials(moved_.ends)});
    exact.push_back({"the mean of the potential", target_.potentials(reference_.ends)});
    return test_same_law(ends, exact, level);
  }

  Finding explain(const TestResult& failure) {
    Finding finding{failure.statistic, failure.expected, failure.observed,
                    "A state is not a finite number."};
    if (!moved_.ends.allFinite()) {
      return {"a state", moved_.starts(0, 0), not_a_number, finding.diagnosis};
    }
    if (shows_kernel(problem_) && (demands_.pcn || demands_.reversible)) {
      finding.diagnosis = demands_.pcn
                              ? "The kernel is not pCN at this β."
                              : "The kernel is not reversible, which a valid one need not be.";
    } else {
      finding.diagnosis = "States that start in the posterior leave it.";
      if (problem_.mean.size() == 1 && target_.posterior()) in_users_units(finding);
    }
    if (const std::string known = name_fault(); !known.empty()) finding.diagnosis += " " + known;
    return finding;
  }

  // A single step tells kernels apart best.
  std::string name_fault() {
    SamplerProblem one_step = problem_;
    one_step.steps = 1;
    Transitions seen;
    for (Index left = std::min(diagnostic_draws, given_.draws - spent_); left > 0;
         left -= largest_request) {
      seen.append(ask(one_step, std::min(left, largest_request)));
    }
    // With few draws, almost any fault would fit.
    if (seen.starts.cols() < largest_request / 2) return "";
    return known_sampler_fault(one_step, seen, given_.tolerance, given_.random);
  }

  void in_users_units(Finding& finding) const {
    const double mean = target_.posterior()->mean()[0];
    const double variance = target_.posterior()->variances()[0];
    const double observed_mean = moved_.ends.mean();
    const double observed_variance = (moved_.ends.array() - observed_mean).square().mean();
    if (finding.check.find("CDF") != std::string::npos) return;
    const bool mean_is_worse =
        square(observed_mean - mean) / variance > square(observed_variance / variance - 1) / 2;
    finding =
        mean_is_worse
            ? Finding{"the mean of the states", mean, observed_mean, finding.diagnosis}
            : Finding{"the variance of the states", variance, observed_variance, finding.diagnosis};
  }

  const Sampler& sampler_;
  const SamplerDemands& demands_;
  const Case& which_;
  SamplerProblem problem_;
  SamplerTarget target_;
  Allowance& given_;
  Index spent_ = 0;
  Transitions moved_;
  Transitions reference_;  // what pCN does with the same starts, or fresh exact draws
};

}  // namespace

Judgement judge_sampler(const Sampler& sampler, const SamplerDemands& demands,
                        const JudgeOptions& options) {
  Excluded excluded;
  Judgement judgement = climb(
      sampler_cases(demands), options,
      [&](const Case& which, Allowance& given) {
        return SamplerTrial(sampler, demands, which, given).run(excluded);
      },
      [&] { return excluded.text(); });
  excluded.demand_power(judgement);
  return judgement;
}

}  // namespace bayescheck
