#include "detail.hpp"
#include <bayescheck/check/engine/pipeline.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace bayescheck {

using namespace judging;

Fields fields_of(FitRequest& request) {
  return {{"seed", &request.seed, "", fresh}};
}

namespace {

using FitSource = Source<FitRequest, Fit>;

constexpr double most_slack = 0.75;

class CalibrationExperiment final : public Experiment {
 public:
  CalibrationExperiment(const FitSource& source, const CalibrationDemands& demands,
                        const JudgeOptions& options, Trial& trial)
      : pipeline_(source, trial.random),
        slack_(demands.slack),
        options_(options),
        random_(trial.random) {
    problem_of<FitRequest>(trial.which);
    cost = {.least = 1, .most = 1};
    plan = {.noun = "fits",
            .first = 64,
            .enough = demands.fits,
            .most = demands.fits,
            .demanded = std::max(half_an_sd, 2 * slack_)};
  }

  void announce(Index /*one*/, Index requests) override { pipeline_.announce({}, requests); }

  // A slack says nothing of shapes or correlations, so those are then left out.
  std::variant<Matrix, Fail> draw(Index /*one*/) override {
    const Tally tally = pipeline_.take([&](const Fit& fit) {
      if (!ranker_) ranker_.emplace(fit, slack_ > 0, options_.tolerance);
      if (fit.complaint && ++complaints_ == 1) first_complaint_ = *fit.complaint;
      return ranker_->rank(fit, random_);
    });
    if (++fits_ == 1) {
      sums_ = tally;
      scores = scores_of(ranker_->features, layout(), ranker_->is_gaussian);
      for (std::size_t k = 0; k < scores.size(); ++k) {
        scores[k].allowed = allowed_by_slack(ranker_->features[k], layout(), slack_);
      }
    } else {
      sums_ += tally;
    }
    if (options_.on_case) options_.on_case(fmt::format("fit {}", fits_));
    return Matrix(tally.observed - tally.expected);
  }

  Fail describe(const Evidence& evidence) override {
    ranker_->require_variety();
    Finding finding = describe_miscalibration(*ranker_, sums_, evidence);
    add_sentence(
        finding,
        fmt::format("That is {}after {} fits{}. The model that is fitted may differ from the "
                    "simulator, or the method may be wrong{}.",
                    slack_ > 0 ? "beyond the slack of " + to_text(slack_) + ", " : "", fits_,
                    complaints(),
                    slack_ > 0 ? "" : "; one that is meant to be approximate needs --slack"));
    return {finding};
  }

  Outcome review(const Evidence& evidence, double /*level*/) override {
    ranker_->require_variety();
    for (Index i = 0; i < layout().reported; ++i) set_effects(scores, layout(), i, sensitivity(i));
    if (complaints_ > fits_ / 10) {
      return Undecided{
          fmt::format("there are {} fits{}. That is over a tenth, so mend its cause first", fits_,
                      complaints())};
    }
    // Chains that are as long as their memory differ from each other at most twice as much as the
    // halves of one do, in the mean square.
    const Names apart = parameters_where(sums_.between_chains.array() >
                                         (5 * sums_.between_halves).array().max(0.05 * fits_));
    if (!apart.empty()) {
      return Undecided{
          fmt::format("the chains of a fit disagree on {}, as when each stays in its own "
                      "mode. Longer chains, or moves between the modes, would settle it",
                      in_short(apart))};
    }
    if (const auto why = evidence.shortfall(plan.demanded, std::lround(fits_), plan.noun))
      return *why;
    return mind_the_prior();
  }

  [[nodiscard]] std::any last_request() const override { return pipeline_.last(); }

  // Of many rows, those that are furthest off.
  [[nodiscard]] std::vector<RankHistogram> histograms() const override {
    constexpr Index most = 24;
    std::vector<Index> rows(ranker_->is_gaussian ? layout().reported + 1 : layout().reported);
    std::iota(rows.begin(), rows.end(), 0);
    const Eigen::ArrayXd gaps = (sums_.observed - sums_.expected).cwiseAbs();
    std::ranges::stable_sort(
        rows, {}, [&](Index i) { return -std::max(gaps[location_of(i)], gaps[spread_of(i)]); });
    rows.resize(std::min(std::ssize(rows), most));
    std::ranges::sort(rows);
    std::vector<RankHistogram> all;
    for (const Index i : rows) {
      all.push_back({layout().names[i], sums_.observed_ranks.row(i), sums_.expected_ranks.row(i)});
    }
    return all;
  }

 private:
  [[nodiscard]] const Layout& layout() const { return ranker_->layout; }

  [[nodiscard]] std::string complaints() const {
    return complaints_ == 0
               ? ""
               : fmt::format(", of which {} complain ({})", complaints_, first_complaint_);
  }

  [[nodiscard]] bool varies(Index row) const {
    return sums_.informative[row] > 0 &&
           sums_.expected[spread_of(row)] + sums_.observed[spread_of(row)] > 0;
  }

  // The ranks of a discrete quantity vary less, and say little of its variance. One that the data
  // all but fix counts as if its sd were a tenth of a step. Under a slack, a summary may be far
  // off.
  [[nodiscard]] std::optional<Sensitivity> sensitivity(Index row) const {
    if (!varies(row) || (slack_ > 0 && row >= layout().parameters)) return std::nullopt;
    const auto truths = ranker_->truths().row(row).array();
    const Index last = truths.size() - 1;
    const bool has_ties = (truths.head(last) == truths.tail(last)).any();
    const double spread = sums_.expected[spread_of(row)] / fits_;
    const double share = sums_.informative[row] / fits_;
    const double shape =
        row < layout().parameters && !has_ties ? sums_.to_variance[row] / fits_ : 0;
    return Sensitivity{share * std::sqrt(3 * std::clamp(spread, 0.01, 1.0 / 3)),
                       std::clamp(shape, 0.0, 1.0) * mixing(spread)};
  }

  [[nodiscard]] Names parameters_where(const Eigen::Array<bool, Eigen::Dynamic, 1>& holds) const {
    Names names;
    for (Index i = 0; i < holds.size(); ++i) {
      if (holds[i]) names.push_back(layout().names[i]);
    }
    return names;
  }

  // The prior itself is calibrated. Only an exact test of loglik tells it from the posterior.
  [[nodiscard]] Outcome mind_the_prior() const {
    const auto loglik = layout().row_of("loglik");
    Pass pass{"", "That is calibration alone: ", slack_};
    pass.caveat += loglik ? "an error whose sign changes with the data can pass."
                          : "without loglik, a fit that ignores some of the data passes too.";
    if (complaints_ > 0)
      add_sentence(pass.caveat, fmt::format("There were {} fits{}.", fits_, complaints()));
    if (loglik && !varies(*loglik)) add_sentence(pass.caveat, constant_loglik);
    if (loglik && (slack_ == 0 || !varies(*loglik))) return pass;
    const Eigen::ArrayXd scatter = sums_.square_truth - sums_.truth.cwiseAbs2() / fits_;
    const Names unlearnt =
        parameters_where(scatter > 0 && sums_.square_error.array() > 0.9 * scatter);
    if (std::ssize(unlearnt) == (scatter > 0).count()) {
      return Undecided{
          "the errors are as large as the truth's own spread, so the method may ignore "
          "the data: the prior is calibrated too. Data that say more would settle it"};
    }
    if (!unlearnt.empty()) {
      add_sentence(pass.caveat,
                   fmt::format("It learns nothing about {}, and there the prior would pass too.",
                               in_short(unlearnt)));
    }
    return pass;
  }

  Pipeline<FitRequest, Fit> pipeline_;
  double slack_;
  const JudgeOptions& options_;
  Random& random_;
  std::optional<FitRanker> ranker_;  // from the first fit on
  Tally sums_;
  double fits_ = 0;
  double complaints_ = 0;
  std::string first_complaint_;
};

Examination examination(const FitSource& source, const CalibrationDemands& demands,
                        const JudgeOptions& options) {
  return {
      .cases = {{"simulated data", FitRequest{}}},
      .fields = fields_in<FitRequest>,
      .begin =
          [=](Trial& trial) {
            return std::make_unique<CalibrationExperiment>(source, demands, options, trial);
          },
      .measured = "the fit of any quantity, against the truth and on average over the data sets",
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
          {"draws", &fit.draws, "", omissible},
          {"shapes", &fit.shapes, "", omissible},
          {"complaint", &fit.complaint, "", omissible},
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
                                   {*slack, options.draws}, options);
              },
          .asks_for = Judge::Asks::fits};
}

}  // namespace bayescheck
