#include "detail.hpp"
#include <bayescheck/check/engine/pipeline.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck {

using namespace judging;

Fields fields_of(ModelRequest& r) {
  return {
      {"seed", &r.seed, "", fresh}, {"count", &r.count, "", fresh}, {"steps", &r.steps, "", fresh}};
}

namespace {

using ModelSource = Source<ModelRequest, Replicate>;

class ModelExperiment final : public Experiment {
 public:
  ModelExperiment(const ModelSource& source, Index steps, const JudgeOptions& options, Trial& trial)
      : source_(source),
        pipeline_(source, trial.random),
        steps_(steps),
        options_(options),
        budget_(trial.budget) {
    problem_of<ModelRequest>(trial.which);
    cost = {.least = 4, .most = 1024, .work = static_cast<double>(steps)};
    plan = {.noun = "replicates", .first = 16, .enough = 100'000, .may_share_noise = true};
  }

  // There are few sizes, since a compiler such as JAX starts anew for each.
  [[nodiscard]] Index request_size(Index turn) const override {
    return turn <= 16 ? 16 : turn < 4096 ? 128 : 1024;
  }

  void announce(Index units, Index requests) override {
    pipeline_.announce({.count = units, .steps = steps_}, requests);
  }

  std::variant<Matrix, Fail> draw(Index count) override {
    Transitions moved = receive(pipeline_, count);
    if (!samples_) {
      samples_.emplace(*intake_.layout);
      scores = samples_->scores();
      cost.most = std::clamp<Index>(250'000 / layout().reported, cost.least, cost.most);
    }
    if (options_.on_case) options_.on_case(fmt::format("replicate {}", budget_.spent()));
    return samples_->score(std::move(moved));
  }

  Fail describe(const Evidence& evidence) override {
    const auto starts = samples_->kept().starts.topRows(layout().parameters);
    if ((starts.colwise() - starts.col(0)).isZero(0)) {
      throw Doubt("every replicate starts from the same parameters, so no kernel could pass. Draw "
                  "them afresh from the prior");
    }
    Finding finding = samples_->describe(evidence);
    finding.diagnosis = "The kernel does not keep the posterior of the model that is simulated. " +
                        finding.diagnosis;
    return {finding, std::bind_front(&ModelExperiment::explain, this)};
  }

  Outcome review(const Evidence& evidence, double level) override {
    const Movement& movement = samples_->movement();
    samples_->set_effects(scores, true);
    if (auto still = movement.standstill(layout().names, movement.count() * cost.work, level)) {
      if (auto* fail = std::get_if<Fail>(&*still)) {
        fail->finding.diagnosis = "If it works in place, `before` must be a copy.";
      }
      return *still;
    }
    if (const auto wild = samples_->wild_ends()) return *wild;
    if (too_slow()) try_longer_runs();
    if (const auto slow = too_slow()) return *slow;
    return Pass{fmt::format(" of {} steps", steps_), set_aside_narrow_rows(evidence)};
  }

  [[nodiscard]] std::any last_request() const override { return pipeline_.last(); }

 private:
  [[nodiscard]] const Layout& layout() const { return samples_->layout(); }

  Transitions receive(Pipeline<ModelRequest, Replicate>& pipeline, Index count) {
    return pipeline.take([&](const Replicate& reply) { return intake_.read(reply, count); });
  }

  // Moves that are small beside the prior come from a narrow posterior, or from a slow kernel that
  // would hide a fault. Only the second grow with more steps.
  [[nodiscard]] std::optional<Undecided> too_slow() const {
    const Movement& movement = samples_->movement();
    Names slow;
    double least = 1;
    for (Index i = 0; i < layout().reported; ++i) {
      if (!movement.is_slow(i) || movement.levels_off(i, longer_)) continue;
      slow.push_back(layout().names[i]);
      least = std::min(least, movement.mobility(i));
    }
    if (slow.empty()) return std::nullopt;
    const double steps =
        cost.work * 2 * Movement::replicates_needed(least) /
        std::max(movement.count(), Movement::replicates_needed(least_mobility / 2));
    return Undecided{fmt::format("the kernel barely moves {} in {} steps, so a fault would not "
                                 "show. {} would settle it",
                                 in_short(slow), steps_,
                                 steps <= 1e6
                                     ? "--steps " + rounded_up(std::max(steps, 2 * cost.work))
                                     : "Only larger moves")};
  }

  void try_longer_runs() {
    constexpr Index factor = 8;
    Cost longer = cost;
    longer.work *= factor;
    const double so_far = samples_->movement().count();
    const Index count = budget_.allow(so_far < 4096 ? 128 : 1024, longer);
    if (count == 0 || longer_.count() > so_far / factor) return;
    pipeline_.announce({.count = count, .steps = factor * steps_}, 1);
    budget_.ask(count, longer, false, [&] {
      const Transitions moved = receive(pipeline_, count);
      longer_.add(moved, samples_->ranks(moved), 0);
    });
  }

  // Ranks in the prior cannot see into a far narrower posterior, so a pass leaves such rows out.
  std::string set_aside_narrow_rows(const Evidence& evidence) {
    const Movement& movement = samples_->movement();
    const Index loglik = layout().row_of("loglik").value();
    if (!movement.varies(loglik)) return constant_loglik;
    Names narrow;
    for (Index i = 0; i < layout().reported; ++i) {
      if (i == loglik || !movement.varies(i) || movement.mobility(i) >= least_mobility ||
          evidence.excludes(location_of(i), half_an_sd)) {
        continue;
      }
      narrow.push_back(layout().names[i]);
      set_effects(scores, layout(), i, std::nullopt);
    }
    return narrow.empty()
               ? ""
               : fmt::format("That leaves out {}, whose posterior is far narrower than the prior. "
                             "An error there shows only if it changes loglik or another quantity.",
                             in_short(narrow));
  }

  // With more steps a scan is nearer to reversible, which the regression for a tilt assumes. A slow
  // program gets as many as it could take on 32,000 replicates in the time that is left.
  void explain(Finding& finding, Inquiry& inquiry) {
    const double wanted = std::max(24.0, 2 * cost.work);
    Cost longer = cost;
    longer.work = std::floor(std::clamp(inquiry.budget.work_left() / 32'000, cost.work, wanted));
    const Index most = std::min<Index>(262'144, TwoSamples::numbers_kept / layout().reported);
    Pipeline<ModelRequest, Replicate> pipeline(source_, inquiry.random);
    Transitions fresh;
    const auto grow = [&](Index total) -> const Transitions& {
      inquiry.budget.require(total - fresh.starts.cols(), longer);
      const Index count = std::max(inquiry.budget.allow(1024, longer), cost.least);
      pipeline.announce({.count = count, .steps = std::lround(longer.work)},
                        (total - fresh.starts.cols() + count - 1) / count);
      while (fresh.starts.cols() < total) {
        inquiry.budget.require(count, longer);
        inquiry.budget.ask(count, longer, false, [&] { fresh.append(receive(pipeline, count)); });
      }
      return fresh;
    };
    if (measure_model_tilt(finding, *samples_, most, grow)) {
      add_sentence(finding, fmt::format("A run with --steps {} may name the cause.", 4 * wanted));
    }
  }

  const ModelSource& source_;
  Pipeline<ModelRequest, Replicate> pipeline_;
  Index steps_;
  const JudgeOptions& options_;
  Budget& budget_;
  Intake intake_;
  std::optional<TwoSamples> samples_;  // from the first reply on
  Movement longer_;                    // with 8 times the steps
};

Examination examination(const ModelSource& source, Index steps, const JudgeOptions& options) {
  return {.cases = {{"simulated data", ModelRequest{.steps = steps}}},
          .fields = fields_in<ModelRequest>,
          .begin =
              [=](Trial& trial) {
                return std::make_unique<ModelExperiment>(source, steps, options, trial);
              },
          .measured = "any quantity after those steps, on average over the simulated data"};
}

Fields reply_fields(Replicate& reply) {
  return {
      {"before", &reply.before}, {"after", &reply.after}, {"shapes", &reply.shapes, "", omissible}};
}

}  // namespace

Judgement judge_model(const ModelKernel& kernel, Index steps, const JudgeOptions& options) {
  Require("judge_model").some("steps", steps);
  const auto answer = [&](const ModelRequest& request) {
    Random random(request.seed);
    std::vector<Quantities> before;
    std::vector<Quantities> after;
    Replicate replicate;
    for (Index i = 0; i < request.count; ++i) {
      replicate = kernel(random, request.steps);
      before.push_back(std::move(replicate.before));
      after.push_back(std::move(replicate.after));
    }
    return Replicate{join_draws(before), join_draws(after), replicate.shapes};
  };
  return examine(
      examination(on_threads<ModelRequest, Replicate>(answer, options.threads), steps, options),
      options);
}

Judge judging::model_judge() {
  const auto steps = std::make_shared<Index>(3);
  return {.name = "model",
          .help = "Any kernel on your own model, with no known posterior",
          .example = "-- python3 schools.py",
          .op = "model",
          .problem = fields_in<ModelRequest>,
          .demands = {option("steps N", steps.get(), "Steps of the kernel (default: 3)",
                             between(*steps, 1, 1e6))},
          .examination =
              [=](const Program& program, const JudgeOptions& options) {
                return examination(on_copies<ModelRequest>(program, reply_fields, options.threads),
                                   *steps, options);
              },
          .asks_for = Judge::Asks::replicates};
}

}  // namespace bayescheck
