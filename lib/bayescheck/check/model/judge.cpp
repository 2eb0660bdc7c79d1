#include "detail.hpp"
#include <bayescheck/check/engine/movement.hpp>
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

constexpr Index pilot_size = 160;
constexpr Index numbers_in_reply = 250'000;
constexpr Index numbers_kept = 4'000'000;

class ModelTrial : public std::enable_shared_from_this<ModelTrial> {
 public:
  ModelTrial(ModelSource source, Index steps, const JudgeOptions& options, Trial& trial)
      : source_(std::move(source)), steps_(steps), options_(options), trial_(trial) {}

  Outcome run() {
    Pipeline<ModelRequest, Replicate> pipeline(source_, trial_.random, [&] { return plan(); });
    Outcome outcome = gather_and_assess(
        pipeline, trial_, nullptr, [&] { gather(pipeline); },
        [&](const std::string& stopped) { return assess(stopped); });
    if (wager_) outcome.evidence = wager_->evidence();
    return outcome;
  }

 private:
  [[nodiscard]] const Layout& layout() const { return *intake_.layout; }
  [[nodiscard]] ModelTally tally() const { return {layout(), *moves_, *wager_, taken_, steps_}; }

  // It must fit in a reply, and in a quarter of the time-out.
  [[nodiscard]] Index request_size(Index wanted, Index steps) const {
    const double in_time = options_.timeout / 4 / pace_ / static_cast<double>(steps);
    const auto most = static_cast<double>(std::min(wanted, numbers_in_reply / layout().rows()));
    return std::max<Index>(4, static_cast<Index>(std::min(most, in_time)));
  }

  // Two small requests give the pace, and the next complete the pilot. There are few sizes,
  // since a compiler such as JAX starts anew for each.
  std::optional<ModelRequest> plan() {
    const Index left = options_.draws - planned_;
    const bool waits = (planned_ <= 32 || (planned_ >= pilot_size && !rank_)) && taken_ < planned_;
    if (left == 0 || waits) return std::nullopt;
    const bool is_long = is_probing_ && ++requests_ % 16 == 6;
    const Index steps = is_long ? Moves::longer * steps_ : steps_;
    Index count = planned_ < 32 ? 16 : request_size(planned_ < 4096 ? 128 : 1024, steps);
    if (left < count + 4) count = left;
    planned_ += count;
    return ModelRequest{.count = count, .steps = steps};
  }

  void gather(Pipeline<ModelRequest, Replicate>& pipeline) {
    while (!wager_ || !tally().is_settled(options_.draws)) {
      trial_.budget.mind_the_clock();
      const double started = options_.clock();
      const auto reply = pipeline.next();
      if (!reply) throw OutOfBudget(draws_ended);
      const auto [seed, count, steps] = pipeline.last();
      if (taken_ < 32) {
        pace_ = std::min(pace_, (options_.clock() - started) / static_cast<double>(count * steps));
      }
      trial_.budget.charge(count);
      taken_ += count;
      take(intake_.read(*reply, count), steps > steps_);
      if (options_.on_case) options_.on_case(fmt::format("replicate {}", taken_));
    }
  }

  void take(const Transitions& moved, bool is_long) {
    if (!is_long && kept_.starts.size() < numbers_kept) kept_.append(moved);
    if (rank_) {
      const Transitions ranks = (*rank_)(moved);
      moves_->add(moved, is_long);
      wager_->add(features_of(bets_, ranks.ends) - features_of(bets_, ranks.starts));
    } else if (taken_ >= pilot_size) {
      rank_.emplace(kept_.starts);
      moves_.emplace(kept_.starts);
      moves_->add(kept_, false);
      bets_ = bets_on(layout(), lists_in(layout()), true);
      wager_.emplace(BettingTest(std::ssize(bets_)), trial_.level);
      for (Index i = 0; i < layout().rows(); ++i) {
        const bool counts = i < layout().parameters || moves_->varies(i);
        is_probing_ = is_probing_ || (counts && moves_->mobility(i) < 3 * least_mobility);
      }
    }
  }

  Outcome assess(const std::string& stopped) {
    if (!wager_ || wager_->test().count() == 0) {
      return {.note = fmt::format("{} replicates are too few; a pass takes about 1000, but {}",
                                  taken_, stopped),
              .inconclusive = true};
    }
    if (wager_->is_won()) {
      const auto starts = kept_.starts.topRows(layout().parameters);
      if (starts.size() > 0 && (starts.colwise() - starts.col(0)).isZero(0)) {
        return {.note = "every replicate starts from the same parameters, so no kernel could pass. "
                        "Draw them afresh from the prior",
                .inconclusive = true};
      }
      std::vector<Bet> suspects;
      for (const Index k : wager_->suspects(bets_, layout())) suspects.push_back(bets_[k]);
      return {describe_drift(kept_, (*rank_)(kept_), suspects),
              std::bind_front(&ModelTrial::explain, shared_from_this())};
    }
    if (tally().never_moves()) {
      Outcome outcome = stuck("the kernel never moves", taken_);
      if (outcome.finding) {
        outcome.finding->diagnosis = "If it works in place, `before` must be a copy.";
      }
      return outcome;
    }
    if (const auto why = tally().doubt(stopped)) return {.note = *why, .inconclusive = true};
    return tally().passed();
  }

  // With more steps a scan is nearer to reversible, which the regression for a tilt assumes. A slow
  // program gets as many as it could take on 8,000 replicates in a quarter of the clock.
  void explain(Finding& finding, Inquiry& inquiry) {
    const double in_time = options_.seconds / 4 / pace_ / 8000;
    const auto wanted = static_cast<double>(std::max<Index>(24, 2 * steps_));
    const Index steps = std::max(steps_, static_cast<Index>(std::min(wanted, in_time)));
    const Index most = std::min<Index>(262'144, numbers_kept / layout().rows());
    Pipeline<ModelRequest, Replicate> pipeline(source_, inquiry.random, [&] {
      return ModelRequest{.count = request_size(1024, steps), .steps = steps};
    });
    kept_ = {};
    measure_model_tilt(finding, layout(), *rank_, most, [&](Index total) -> const Transitions& {
      while (kept_.starts.cols() < total) {
        inquiry.budget.charge(request_size(1024, steps));
        inquiry.budget.mind_the_clock();
        const Replicate reply = pipeline.next().value();
        kept_.append(intake_.read(reply, pipeline.last().count));
      }
      return kept_;
    });
  }

  ModelSource source_;
  Index steps_;
  const JudgeOptions& options_;
  Trial& trial_;
  double pace_ = infinity;  // seconds for a step of one replicate
  Index planned_ = 0;
  Index taken_ = 0;
  Index requests_ = 0;
  bool is_probing_ = false;  // whether some requests take more steps
  Intake intake_;
  Transitions kept_;
  std::vector<Bet> bets_;
  std::optional<RankMap> rank_;  // these three from the end of the pilot
  std::optional<Moves> moves_;
  std::optional<Wager> wager_;
};

Examination examination(const ModelSource& source, Index steps, const JudgeOptions& options) {
  return {.cases = {{"simulated data", ModelRequest{.steps = steps}}},
          .fields = fields_in<ModelRequest>,
          .run =
              [=](Trial& trial) {
                problem_of<ModelRequest>(trial.which);
                return std::make_shared<ModelTrial>(source, steps, options, trial)->run();
              },
          .measured = "any quantity after those steps"};
}

Fields reply_fields(Replicate& reply) {
  return {{"before", &reply.before}, {"after", &reply.after}};
}

}  // namespace

Judgement judge_model(const ModelKernel& kernel, Index steps, const JudgeOptions& options) {
  Require("judge_model").some("steps", steps);
  const auto answer = [&](const ModelRequest& request) {
    Random random(request.seed);
    std::vector<Quantities> before;
    std::vector<Quantities> after;
    for (Index i = 0; i < request.count; ++i) {
      Replicate replicate = kernel(random, request.steps);
      before.push_back(std::move(replicate.before));
      after.push_back(std::move(replicate.after));
    }
    return Replicate{join_draws(before), join_draws(after)};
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
