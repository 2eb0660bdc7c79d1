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
  const auto run = [&](Trial& trial) {
    Random random(options.seed, "draws");
    const Matrix reference = shuffled(exact, count, random);
    const Matrix ends = shuffled(moved, count, random);
    const std::vector<TestResult> tests = test_same_law(ends, reference, names, trial.level);
    Outcome outcome{.finding = difference_in_law(ends, reference, names, tests),
                    .note = fmt::format("{} of each", count),
                    .excludes = excluded_by(tests),
                    .caveat = "It cannot see a kernel that never moves"};
    if (outcome.finding) {
      add_sentence(*outcome.finding, "The moved draws do not have the law of the exact ones, or "
                                     "the draws are not independent.");
    }
    if (lacks_evidence(outcome)) {
      outcome.note += " are too few to exclude a mean that is off by half an sd. ";
      outcome.note += count < 1000 ? "That takes about 1,000"
                                   : "The moved draws have outliers, which more draws would judge";
      outcome.inconclusive = true;
    }
    return outcome;
  };
  Judgement judgement = examine(
      {.cases = {{"the two sets of draws"}}, .run = run, .measured = "the moved draws"}, options);
  judgement.draws = 2 * count;
  return judgement;
}

}  // namespace bayescheck
