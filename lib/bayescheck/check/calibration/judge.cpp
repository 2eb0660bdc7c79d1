#include "detail.hpp"
#include <bayescheck/check/engine/pipeline.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck {

using namespace judging;

Fields fields_of(FitRequest& request) {
  return {{"seed", &request.seed, "", fresh}};
}

namespace {

using FitSource = Source<FitRequest, Fit>;

constexpr double most_slack = 0.75;

// The mean square error, as a share of the truth's variance, from which nothing has been learnt.
constexpr double uninformed = 0.9;

class CalibrationTrial {
 public:
  CalibrationTrial(double slack, const JudgeOptions& options, Trial& trial)
      : slack_(slack), options_(options), trial_(trial) {}

  // Saved replies may have been put in any order, so only their final wealth counts.
  Outcome run(const FitSource& source, Index fits, const std::function<std::string()>& saved_at) {
    Pipeline<FitRequest, Fit> pipeline(source, trial_.random, [&]() -> std::optional<FitRequest> {
      return fits-- > 0 ? std::optional(FitRequest{}) : std::nullopt;
    });
    const auto gather = [&] {
      while (!wager_ || saved_at || !wager_->is_won()) {
        trial_.budget.mind_the_clock();
        const auto fit = pipeline.next();
        if (!fit) throw OutOfBudget(draws_ended);
        trial_.budget.charge(1);
        take(*fit);
        if (options_.on_case) options_.on_case(fmt::format("fit {}", wager_->test().count()));
      }
    };
    return gather_and_assess(pipeline, trial_, saved_at, gather,
                             [&](const std::string& stopped) { return assess(stopped); });
  }

 private:
  [[nodiscard]] const Layout& layout() const { return scorer_->layout; }
  [[nodiscard]] Tally tally() const { return {*scorer_, *wager_, sums_}; }

  // A slack says nothing of correlations, so pairs are then left out.
  void take(const Fit& fit) {
    if (!scorer_) scorer_.emplace(fit, slack_ == 0, trial_.tolerance);
    const Scores scores = scorer_->score(fit);
    if (!wager_) {
      begin(scores);
    } else {
      sums_.observed += scores.observed;
      sums_.expected += scores.expected;
      sums_.observed_ranks += scores.observed_ranks;
      sums_.expected_ranks += scores.expected_ranks;
      sums_.error += scores.error;
      has_ties_ = has_ties_ || scores.truth.array() == last_truth_.array();
    }
    wager_->add(scores.observed - scores.expected);
    last_truth_ = scores.truth;
    // Welford's update.
    const Vector step = scores.truth - sums_.truth;
    sums_.truth += step / wager_->test().count();
    truth_scatter_ += step.array() * (scores.truth - sums_.truth).array();
    square_errors_ += scores.error.array().square();
  }

  void begin(const Scores& first) {
    sums_ = first;
    truth_scatter_ = square_errors_ = Eigen::ArrayXd::Zero(layout().parameters);
    has_ties_ = square_errors_ != 0;
    Vector lowest(scorer_->bets.size());
    Vector highest(lowest.size());
    for (Index k = 0; k < lowest.size(); ++k) {
      const Interval allowed = allowed_means(scorer_->bets[k], layout(), slack_);
      lowest[k] = allowed.lowest;
      highest[k] = allowed.highest;
    }
    wager_.emplace(BettingTest(lowest, highest), trial_.level);
  }

  [[nodiscard]] bool varies(Index row) const {
    return sums_.expected[2 * row + 1] + sums_.observed[2 * row + 1] > 0;
  }

  // Under a slack, a summary may be far off.
  [[nodiscard]] std::pair<std::string, Excluded> least_known(double fits) const {
    std::pair<std::string, Excluded> worst{layout().names[0], {}};
    for (Index i = 0; i < (slack_ > 0 ? layout().parameters : layout().rows()); ++i) {
      if (i > 0 && !varies(i)) continue;
      const Excluded own = tally().excluded(i, fits);
      if (own.mean > worst.second.mean) {
        worst = {layout().names[i], {own.mean, worst.second.variance}};
      }
      worst.second.variance = std::max(worst.second.variance, own.variance);
    }
    return worst;
  }

  // The prior itself is calibrated. Only an exact test of loglik tells it from the posterior.
  void mind_the_prior(Outcome& outcome) const {
    const auto loglik = layout().row_of("loglik");
    if (loglik && !varies(*loglik)) outcome.caveat = constant_loglik;
    if (loglik && (slack_ == 0 || !varies(*loglik))) return;
    Names unlearnt;
    Index varying = 0;
    for (Index i = 0; i < layout().parameters; ++i) {
      if (truth_scatter_[i] == 0) continue;
      ++varying;
      if (square_errors_[i] > uninformed * truth_scatter_[i]) unlearnt.push_back(layout().names[i]);
    }
    if (std::ssize(unlearnt) == varying) {
      outcome.note = "the errors are as large as the truth's own spread, so the method may ignore "
                     "the data: the prior is calibrated too. Data that say more would settle it";
      outcome.inconclusive = true;
    } else if (!unlearnt.empty()) {
      outcome.caveat = fmt::format("It learns nothing about {}, and there the prior would pass too",
                                   in_short(unlearnt));
    }
  }

  [[nodiscard]] Outcome assess(const std::string& stopped) const {
    if (!wager_) {
      return {.note = "no fit was made; a pass takes about 450, but " + stopped,
              .inconclusive = true};
    }
    scorer_->require_variety();
    const Index fits = wager_->test().count();
    Outcome outcome{.note = fmt::format("{} fits", fits),
                    .demanded = std::max(half_an_sd, 2 * slack_),
                    .evidence = wager_->evidence(),
                    .ranks = tally().histograms()};
    const auto error = [&](double count) {
      const auto [name, excluded] = least_known(count);
      return std::pair(name, excluded.mean);
    };
    if (wager_->is_won()) {
      outcome.finding = tally().finding();
      add_sentence(*outcome.finding,
                   slack_ > 0 ? fmt::format("That is beyond the slack of {}, after {} fits.",
                                            to_text(slack_), fits)
                              : fmt::format("That is after {} fits; --slack allows for a method "
                                            "that is meant to be approximate.",
                                            fits));
    } else if (const auto why = wager_->shortfall(error, outcome.demanded, "fits")) {
      outcome.note = *why + ", but " + stopped;
      outcome.inconclusive = true;
    } else {
      outcome.excludes = least_known(static_cast<double>(fits)).second;
      // The ranks of a discrete quantity say little of its variance.
      if ((has_ties_ && truth_scatter_ > 0).any()) outcome.excludes->variance = infinity;
      mind_the_prior(outcome);
    }
    return outcome;
  }

  double slack_;
  const JudgeOptions& options_;
  Trial& trial_;
  std::optional<Scorer> scorer_;  // these from the first fit on
  std::optional<Wager> wager_;
  Scores sums_;  // but its truth is their mean
  Eigen::ArrayXd truth_scatter_, square_errors_;
  Vector last_truth_;
  Eigen::Array<bool, Eigen::Dynamic, 1> has_ties_;
};

Examination examination(const FitSource& source, const CalibrationDemands& demands,
                        const JudgeOptions& options,
                        const std::function<std::string()>& saved_at = nullptr) {
  return {.cases = {{"simulated data", FitRequest{}}},
          .fields = fields_in<FitRequest>,
          .run =
              [=](Trial& trial) {
                problem_of<FitRequest>(trial.which);
                return CalibrationTrial(demands.slack, options, trial)
                    .run(source, std::min(demands.fits, options.draws), saved_at);
              },
          .measured = "any quantity",
          .least_draws = 1};
}

// A saved reply has its seed, so a live one may have it too.
Fields reply_fields(Fit& fit) {
  static std::string unread;
  const List chains{fit.chains.size(),
                    [&](std::size_t /*i*/) { return Field{"", &fit.chains.emplace_back()}; }};
  return {{"truth", &fit.truth},
          {"chains", chains, "c", omissible},
          {"mean", &fit.mean, "n", omissible},
          {"cov", &fit.cov, "nn", omissible},
          {"seed", &unread, "", fresh}};
}

}  // namespace

Judgement judge_calibration(const Inference& inference, const CalibrationDemands& demands,
                            const JudgeOptions& options) {
  const Require require("judge_calibration");
  require.between("slack", demands.slack, 0, most_slack);
  require.some("fits", demands.fits);
  const auto answer = [&](const FitRequest& request) {
    Random random(request.seed);
    return inference(random);
  };
  return examine(
      examination(on_threads<FitRequest, Fit>(answer, options.threads), demands, options), options);
}

Judge judging::calibration_judge() {
  const auto slack = std::make_shared<double>(0);
  return {.name = "calibration",
          .help = "A whole inference, from two chains or a Gaussian for each simulated data set",
          .example = "--jobs 4 -- python3 schools.py",
          .op = "fit",
          .problem = fields_in<FitRequest>,
          .demands = {option("slack S", slack.get(),
                             "Let a mean be off by S sd, and an sd by that share (default: 0)",
                             between(*slack, 0, most_slack))},
          .examination =
              [=](const Program& program, const JudgeOptions& options) {
                return examination(on_copies<FitRequest>(program, reply_fields, options.threads),
                                   {*slack, options.draws}, options, program.saved_at);
              },
          .asks_for = Judge::Asks::fits};
}

}  // namespace bayescheck
