#include <bayescheck/check/engine/features.hpp>
#include <bayescheck/check/engine/movement.hpp>
#include <bayescheck/check/engine/statistical.hpp>
#include <bayescheck/check/engine/tilt.hpp>
#include <bayescheck/check/kernel/judge.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

using namespace judging;

constexpr Index most_to_explain = 500;  // components; the terms of more would fill the memory

class KernelExperiment final : public Experiment {
 public:
  KernelExperiment(const Kernel& kernel, const Draw& exact, bool reversible, int threads,
                   Random& random)
      : kernel_(kernel),
        exact_(exact),
        reversible_(reversible),
        threads_(threads),
        random_(random) {
    cost = {.most = 1 << 20, .draws = 2};
    first = 900;  // a kernel gets one step here, so it needs more starts to be called stuck
    enough = 4000;
  }

  void draw(Index count) override {
    moved_.append(run_kernel(kernel_, exact_, count, random_, threads_));
    unmoved_.append(run_kernel([](const Vector& x, Random& /*random*/) { return x; }, exact_, count,
                               random_, threads_));
  }

  [[nodiscard]] std::vector<TestResult> tests(double level) const override {
    std::vector<TestResult> results =
        test_same_law(moved_.ends, unmoved_.starts, names(), reversible_ ? level / 2 : level);
    if (reversible_) {
      std::ranges::move(test_reversibility(moved_, level / 2), std::back_inserter(results));
    }
    return results;
  }

  Outcome assess(const std::vector<TestResult>& tests) override {
    auto finding = difference_in_law(moved_.ends, unmoved_.starts, names(), tests);
    if (!finding) {
      Outcome outcome = judge_movement(moved_, 0);
      outcome.excludes = excluded_by(tests);
      return outcome;
    }
    add_sentence(*finding,
                 reversible_
                     ? "The kernel does not keep the law of the exact draws, or is not reversible."
                     : "The kernel does not keep the law of the exact draws.");
    if (!moved_.ends.allFinite() || moved_.ends.rows() > most_to_explain) return {finding};
    return {finding, std::bind_front(&KernelExperiment::explain, this)};
  }

 private:
  [[nodiscard]] Names names() const { return component_names(moved_.ends.rows()); }

  void explain(Finding& finding, Inquiry& inquiry) const {
    const Index dimension = moved_.ends.rows();
    Transitions fresh;
    Cost each{.most = cost.most};
    measure_tilt(finding, std::min<Index>(262'144, 2'000'000 / dimension), [&](Index total) {
      inquiry.budget.spend(total - fresh.starts.cols(), each, [&](Index count) {
        fresh.append(run_kernel(kernel_, exact_, count, inquiry.random, threads_));
      });
      return std::vector<Terms>{component_terms(fresh, dimension)};
    });
  }

  const Kernel& kernel_;
  const Draw& exact_;
  bool reversible_;
  int threads_;
  Random& random_;
  Transitions moved_;
  Transitions unmoved_;  // only its starts are used
};

Judgement judge_kernel(const Kernel& kernel, const Draw& exact, bool reversible,
                       const JudgeOptions& options) {
  const auto begin = [&](Trial& trial) {
    return std::make_unique<KernelExperiment>(kernel, exact, reversible, options.threads,
                                              trial.random);
  };
  return examine({.cases = {{reversible ? "reversibility" : "invariance"}},
                  .begin = begin,
                  .measured = "the moved states"},
                 options);
}

}  // namespace

Judgement judge_invariance(const Kernel& kernel, const Draw& exact, const JudgeOptions& options) {
  return judge_kernel(kernel, exact, false, options);
}

Judgement judge_reversibility(const Kernel& kernel, const Draw& exact,
                              const JudgeOptions& options) {
  return judge_kernel(kernel, exact, true, options);
}

}  // namespace bayescheck
