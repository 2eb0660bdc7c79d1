#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/engine/tilt.hpp>
#include <bayescheck/check/engine/two_samples.hpp>
#include <bayescheck/check/kernel/judge.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck {
namespace {

using namespace judging;

constexpr Index most_to_explain = 500;  // components; the terms of more would fill the memory

// Each end is compared with its own start.
class KernelExperiment final : public Experiment {
 public:
  KernelExperiment(const Kernel& kernel, const Draw& exact, bool reversible, int threads,
                   Random& random)
      : run_(guarded([&kernel, &exact, threads](Index count, Random& stream) {
          return run_kernel(kernel, exact, count, stream, threads);
        })),
        reversible_(reversible),
        random_(random) {
    cost.most = 1024;
    plan = {.first = TwoSamples::pilot_size, .enough = 100'000};
  }

  std::variant<Matrix, Fail> draw(Index count) override {
    const Transitions moved = run_(count, random_);
    if (!samples_) {
      samples_.emplace(Layout(component_names(moved.starts.rows())));
      scores = samples_->scores();
      if (reversible_) std::ranges::move(reversal_scores(layout()), std::back_inserter(scores));
      cost.most = std::clamp<Index>(65'536 / layout().parameters, 64, 4096);
    }
    if (moved.starts.rows() != layout().parameters || !moved.starts.allFinite()) {
      throw std::invalid_argument("the exact draws must be finite, and of one size");
    }
    if (!moved.ends.allFinite()) throw WrongAnswer(layout().flaw_in(moved.ends, "the ends"));
    const Matrix values = samples_->score(moved);
    if (!reversible_ || values.size() == 0) return values;
    return stacked(values, reversal_values(samples_->ranks(moved)));
  }

  Fail describe(const Evidence& evidence) override {
    Finding finding = samples_->describe(evidence);
    add_sentence(finding, fmt::format("The kernel does not keep the law of the exact draws{}.",
                                      reversible_ ? ", or is not reversible" : ""));
    if (layout().parameters > most_to_explain) return {finding};
    return {finding, std::bind_front(&KernelExperiment::explain, this)};
  }

  Outcome review(const Evidence& /*evidence*/, double level) override {
    samples_->set_effects(scores);
    if (const auto wild = samples_->wild_ends()) return *wild;
    return judge_movement(samples_->movement(), samples_->kept(), 1, level).value_or(Pass{});
  }

 private:
  [[nodiscard]] const Layout& layout() const { return samples_->layout(); }

  void explain(Finding& finding, Inquiry& inquiry) {
    const Index dimension = layout().parameters;
    Transitions fresh;
    measure_tilt(finding, std::min<Index>(262'144, 2'000'000 / dimension), [&](Index total) {
      inquiry.budget.spend(total - fresh.starts.cols(), cost,
                           [&](Index count) { fresh.append(run_(count, inquiry.random)); });
      return std::vector<Terms>{component_terms(fresh, dimension)};
    });
  }

  std::function<Transitions(Index, Random&)> run_;
  bool reversible_;
  Random& random_;
  std::optional<TwoSamples> samples_;  // from the first request on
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
