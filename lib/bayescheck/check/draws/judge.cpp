#include <bayescheck/check/draws/judge.hpp>
#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/engine/two_samples.hpp>
#include <bayescheck/core/detail/require.hpp>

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

// The ranks come from both sets alike, so the two draws of a pair stay exchangeable given them.
class DrawsExperiment final : public Experiment {
 public:
  DrawsExperiment(Transitions pairs, const Names& names)
      : pairs_(std::move(pairs)), samples_(Layout(names)) {
    const Index count = pairs_.starts.cols();
    cost = {.least = 1, .most = std::clamp<Index>(65'536 / std::ssize(names), 64, 16'384)};
    plan = {.noun = "draws of each", .first = 128, .enough = count, .most = count};
    scores = samples_.scores();
    const Index half = std::min<Index>(count, 4096);
    Matrix pilot(pairs_.starts.rows(), 2 * half);
    pilot << pairs_.starts.leftCols(half), pairs_.ends.leftCols(half);
    if (pairs_.ends.allFinite()) samples_.set_pilot(pilot);
  }

  std::variant<Matrix, Fail> draw(Index count) override {
    if (used_ == 0 && !pairs_.ends.allFinite()) {
      throw WrongAnswer(samples_.layout().flaw_in(pairs_.ends, "the moved draws"));
    }
    used_ += count;
    return samples_.score({pairs_.starts.middleCols(used_ - count, count),
                           pairs_.ends.middleCols(used_ - count, count)});
  }

  Fail describe(const Evidence& evidence) override {
    Finding finding = samples_.describe(evidence, pairs_);
    add_sentence(finding, "The moved draws do not have the law of the exact ones, or the draws are "
                          "not independent.");
    return {finding};
  }

  Outcome review(const Evidence& /*evidence*/, double /*level*/) override {
    samples_.set_effects(scores);
    if (const auto wild = samples_.wild_ends()) return *wild;
    return Pass{.caveat = "It cannot see rare outliers, or a kernel that never moves."};
  }

 private:
  Transitions pairs_;
  TwoSamples samples_;
  Index used_ = 0;
};

}  // namespace

Judgement judge_draws(const Matrix& exact, const Matrix& moved,
                      const std::vector<std::string>& names, const JudgeOptions& options) {
  const Require require("judge_draws");
  const Index count = std::min({exact.cols(), moved.cols(), options.draws});
  require.some("the number of draws", count);
  require.size("the dimension of moved", moved.rows(), exact.rows());
  require.size("the number of names", std::ssize(names), exact.rows());
  require.finite("exact", exact);
  const auto begin = [&](Trial& /*trial*/) {
    Random random(options.seed, "draws");
    return std::make_unique<DrawsExperiment>(
        Transitions{shuffled(exact, count, random), shuffled(moved, count, random)}, names);
  };
  Judgement judgement =
      examine({.cases = {{"the two sets of draws"}}, .begin = begin, .measured = "the moved draws"},
              options);
  judgement.draws = 2 * count;
  return judgement;
}

}  // namespace bayescheck
