#include <bayescheck/check/draws/judge.hpp>
#include <bayescheck/check/engine/features.hpp>
#include <bayescheck/check/engine/statistical.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace bayescheck {
namespace {

using namespace judging;

// The tests pair the i-th draws of the two sets, so the order of a sorted file must be undone.
Matrix shuffled(const Matrix& draws, Index count, Random& random) {
  std::vector<Index> order(draws.cols());
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 0; i < count; ++i) {
    std::swap(order[i], order[i + random.bits() % (order.size() - i)]);
  }
  order.resize(count);
  return draws(Eigen::indexing::all, order);
}

}  // namespace

Judgement judge_draws(const Matrix& exact, const Matrix& moved,
                      const std::vector<std::string>& names, const JudgeOptions& options) {
  const Require require("judge_draws");
  const Index count = std::min({exact.cols(), moved.cols(), options.draws});
  require.some("the number of draws", count);
  require.size("the dimension of moved", moved.rows(), exact.rows());
  require.size("the number of names", std::ssize(names), exact.rows());
  require.finite("exact", exact);
  Excluded excluded;
  const auto run = [&](Trial& trial) {
    Random random(options.seed, "draws");
    const Matrix reference = shuffled(exact, count, random);
    const auto [ends, references] = law_features(shuffled(moved, count, random), reference, names);
    const std::vector<TestResult> results = test_same_law(ends, references, trial.level);
    excluded.add(results);
    Outcome outcome{.note = fmt::format("{} of each", count), .draws = 2 * count};
    if (const auto failure = worst_failure(results)) {
      outcome.finding = finding_of(*failure, "The moved draws do not have the law of the exact "
                                             "ones, or the draws are not independent.");
    }
    return outcome;
  };
  Judgement judgement = examine(
      {{{"the two sets of draws"}}, nullptr, run, [&] { return excluded.text(); }}, options);
  if (judgement.verdict == Verdict::pass) {
    judgement.summary += ". It cannot see a kernel that never moves";
  }
  return judgement;
}

}  // namespace bayescheck
