// Judges for a user's own model, which need nothing but exact draws from it.

#include <bayescheck/check/batches.hpp>
#include <bayescheck/check/judges.hpp>
#include <bayescheck/check/known_faults/known_faults.hpp>
#include <bayescheck/check/ladder.hpp>
#include <bayescheck/check/power.hpp>
#include <bayescheck/core/require.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace bayescheck {
namespace {

using namespace judging;

Finding finding_of(const TestResult& failure, const char* diagnosis) {
  return {failure.statistic, failure.expected, failure.observed, diagnosis};
}

Judgement conclude(const std::string& feature, const Outcome& outcome, const Excluded& excluded) {
  using Status = CaseResult::Status;
  Judgement judgement{.verdict = Verdict::pass,
                      .summary = "it excludes " + excluded.text(),
                      .findings = {},
                      .cases = {{feature, Status::pass, outcome.note}},
                      .draws = outcome.draws};
  if (outcome.finding) {
    judgement = {Verdict::fail,
                 outcome.finding->diagnosis,
                 {*outcome.finding},
                 {{feature, Status::fail, outcome.finding->check}},
                 outcome.draws};
  } else if (outcome.inconclusive) {
    judgement = {Verdict::inconclusive,
                 outcome.note,
                 {},
                 {{feature, Status::inconclusive, outcome.note}},
                 outcome.draws};
  }
  excluded.demand_power(judgement);
  return judgement;
}

Judgement judge_kernel(const Kernel& kernel, const Draw& exact, bool reversible,
                       const JudgeOptions& options) {
  validate(options);
  Random random(options.seed, "kernel");
  Transitions moved;
  Transitions fresh;  // only its starts are used
  const auto draw = [&](Index count) {
    if (count == 0) return;
    moved.append(run_kernel(kernel, exact, count, random, options.threads));
    fresh.append(run_kernel([](const Vector& x, Random& /*random*/) { return x; }, exact, count,
                            random, options.threads));
  };
  const auto tests = [&](double level) {
    const auto [ends, reference] = law_features(moved.ends, fresh.starts);
    std::vector<TestResult> results =
        test_same_law(ends, reference, reversible ? level / 2 : level);
    if (reversible) {
      std::ranges::move(test_reversibility(moved, level / 2), std::back_inserter(results));
    }
    return results;
  };
  const Sequence sequence =
      test_in_batches(options.alpha, options.draws / 2, enough_draws, draw, tests);
  const char* diagnosis =
      reversible ? "The kernel does not keep the law of the exact draws, or is not reversible."
                 : "The kernel does not keep the law of the exact draws.";
  Outcome outcome = sequence.failure ? Outcome{.finding = finding_of(*sequence.failure, diagnosis)}
                                     : judge_movement(moved, 0, true);
  if (sequence.failure) {
    // The batch that shows a fault may be too small to name it.
    draw(std::max<Index>(0, std::min(diagnostic_draws, options.draws / 2) - sequence.draws));
    const std::string known = known_kernel_fault(moved);
    if (!known.empty()) outcome.finding->diagnosis += " " + known;
  }
  outcome.draws = 2 * moved.starts.cols();
  Excluded excluded;
  excluded.add(sequence.guaranteed);
  return conclude(reversible ? "reversibility" : "invariance", outcome, excluded);
}

// The tests pair the i-th draws of the two sets, so the order of a sorted file must be undone.
Matrix shuffled(const Matrix& draws, Index count, Random& random) {
  std::vector<Index> order(draws.cols());
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 0; i < count; ++i) {
    std::swap(order[i], order[i + random.bits() % (order.size() - i)]);
  }
  order.resize(count);
  return draws(Eigen::all, order);
}

}  // namespace

Judgement judge_invariance(const Kernel& kernel, const Draw& exact, const JudgeOptions& options) {
  return judge_kernel(kernel, exact, false, options);
}

Judgement judge_reversibility(const Kernel& kernel, const Draw& exact,
                              const JudgeOptions& options) {
  return judge_kernel(kernel, exact, true, options);
}

Judgement judge_draws(const Matrix& exact, const Matrix& moved,
                      const std::vector<std::string>& names, const JudgeOptions& options) {
  validate(options);
  const Require require("judge_draws");
  const Index count = std::min({exact.cols(), moved.cols(), options.draws});
  require.some("the number of draws", count);
  require.size("the dimension of moved", moved.rows(), exact.rows());
  require.size("the number of names", std::ssize(names), exact.rows());
  require.finite("exact", exact);
  Random random(options.seed, "draws");
  const Matrix reference = shuffled(exact, count, random);
  const auto [ends, references] = law_features(shuffled(moved, count, random), reference, names);
  const std::vector<TestResult> results = test_same_law(ends, references, options.alpha);

  Outcome outcome{.note = fmt::format("{} of each", count), .draws = 2 * count};
  if (const auto failure = worst_failure(results)) {
    outcome.finding = finding_of(
        *failure,
        "The moved draws do not have the law of the exact ones, or the draws are not independent.");
  }
  Excluded excluded;
  excluded.add(results);
  Judgement judgement = conclude("the two sets of draws", outcome, excluded);
  if (judgement.verdict == Verdict::pass) {
    judgement.summary += ". It cannot see a kernel that never moves";
  }
  return judgement;
}

}  // namespace bayescheck
