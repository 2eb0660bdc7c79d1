#include <bayescheck/check/engine/digits.hpp>
#include <bayescheck/check/engine/sequential.hpp>

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace bayescheck::judging {
namespace {

constexpr std::size_t most_replies = 64;

enum class Replies : std::uint8_t { convict, share_noise, are_too_few };

// Requests are independent even where the units of one are not. Given their sizes and their sums of
// a score, the failure stands if they agree on it, or scatter no more than independent units would.
Replies compare_replies(const Eigen::ArrayXd& sizes, const Eigen::ArrayXd& sums, double sd) {
  constexpr double agreement = 7;  // Student's t, which 8 replies reach by a chance of 2·10⁻⁴
  if (sizes.size() < 8) return Replies::are_too_few;
  const auto degrees = static_cast<double>(sizes.size() - 1);
  const double mean = sums.sum() / sizes.sum();
  const double scatter = ((sums - mean * sizes).square() / sizes).sum() / degrees;
  if (square(mean) * sizes.sum() >= square(agreement) * scatter) return Replies::convict;
  const double inflation = scatter / square(sd);
  if (inflation > chi_squared_interval(degrees, 1e-7).highest / degrees)
    return Replies::share_noise;
  return degrees >= 15 && inflation < 1.5 ? Replies::convict : Replies::are_too_few;
}

}  // namespace

SequentialTest::SequentialTest(std::unique_ptr<Experiment> experiment, double level, Budget& budget,
                               Index draws, Index cases)
    : experiment_(std::move(experiment)), level_(level), budget_(budget) {
  const SamplingPlan& plan = experiment_->plan;
  const Index units = draws / experiment_->cost.draws;
  const Index usual = JudgeOptions().draws;
  standing_.planned = std::min(plan.enough * std::max(usual, draws) / usual, units / cases);
  standing_.most = std::min(plan.most, units / std::min<Index>(cases, 2));
}

Standing SequentialTest::standing() const {
  const Cost& cost = experiment_->cost;
  Standing now = standing_;
  now.most = std::min(now.most, now.units + budget_.draws_left() / cost.draws);
  if (now.most - now.units < cost.least) now.most = 0;
  return now;
}

bool SequentialTest::has_time_for(Index units) const {
  return static_cast<double>(units - standing_.units) * experiment_->cost.work <
         budget_.work_left();
}

void SequentialTest::extend_to(Index numbers, Index most_draws) {
  if (numbers / experiment_->plan.numbers > most_draws) return;
  const Index units =
      std::min(numbers / experiment_->plan.numbers, most_draws / experiment_->cost.draws);
  if (has_time_for(units)) standing_.planned = std::max(standing_.planned, units);
}

void SequentialTest::hurry_to(Index numbers) {
  if (has_time_for(standing_.planned)) return;
  const Index units = numbers / experiment_->plan.numbers;
  standing_.most = has_time_for(units) ? std::min(standing_.most, units) : 0;
}

std::optional<Fail> SequentialTest::ask(Index units, bool is_first) {
  Cost& cost = experiment_->cost;
  std::variant<Matrix, Fail> drawn;
  budget_.ask(units, cost, is_first, [&] { drawn = experiment_->draw(units); });
  standing_.units += units;
  standing_.work += static_cast<double>(units) * cost.work;
  if (const auto* fail = std::get_if<Fail>(&drawn)) return *fail;
  const Matrix& scores = std::get<Matrix>(drawn);
  if (scores.size() == 0) return std::nullopt;
  if (!evidence_) evidence_.emplace(experiment_->scores, share_for_bets * level_);
  evidence_->add(scores);
  if (!experiment_->plan.may_share_noise) return std::nullopt;
  // With more steps a wrong kernel is further off, so only like requests are compared.
  if (std::exchange(work_of_replies_, cost.work) != cost.work) replies_.clear();
  replies_.push_back({static_cast<double>(scores.cols()), scores.rowwise().sum()});
  if (replies_.size() > most_replies) replies_.pop_front();
  return std::nullopt;
}

Outcome SequentialTest::take_turn() {
  const Cost& cost = experiment_->cost;
  const Index room = standing().most - standing_.units;
  const Index length = turn_length(standing_, experiment_->plan.first);
  const Index wanted = experiment_->request_size(length) + cost.least - 1;
  const Index size = budget_.allow(std::min(wanted, room), cost);
  const Index requests = size > 0 ? std::max<Index>(std::min(length, room) / size, 1) : 0;
  experiment_->announce(size, requests);
  for (Index k = 0; k < requests && (k == 0 || budget_.stopped().empty()); ++k) {
    if (const auto fail = ask(size, k == 0)) return *fail;
    if (evidence_ && evidence_->shows_a_fault()) return confirmed_failure(size);
  }
  return assess();
}

Fail SequentialTest::confirmed_failure(Index units) {
  const Evidence decisive = evidence_.value();  // later replies only sharpen its description
  decisive_units_ = standing_.units;
  const Index score = std::ranges::max(decisive.suspects(), {},
                                       [&](Index k) { return decisive.test().log_wealth(k); });
  while (experiment_->plan.may_share_noise) {
    const Index count = std::ssize(replies_);
    const Replies replies = compare_replies(
        Vector::NullaryExpr(count, [&](Index r) { return replies_[r].replicates; }),
        Vector::NullaryExpr(count, [&](Index r) { return replies_[r].sums[score]; }),
        evidence_->test().sd(score));
    if (replies == Replies::share_noise) {
      throw Doubt(fmt::format(
          "the {} of one request depend on each other, so they cannot be judged. Give each random "
          "numbers of its own. For walkers that are meant to interact, this is a fault",
          experiment_->plan.noun));
    }
    if (replies == Replies::convict || replies_.size() == most_replies) break;
    try {
      units = budget_.allow(units, experiment_->cost);
      if (units == 0) throw OutOfBudget("");
      experiment_->announce(units, 1);
      if (const auto fail = ask(units, true)) return *fail;
    } catch (const BrokenSubject&) {
      Fail fail = experiment_->describe(decisive);
      add_sentence(fail.finding,
                   fmt::format("That holds if the {} of a request share no random numbers, which "
                               "the run ended too soon to test.",
                               experiment_->plan.noun));
      return fail;
    }
  }
  return experiment_->describe(decisive);
}

Outcome SequentialTest::assess() {
  const SamplingPlan& plan = experiment_->plan;
  const Index units = standing_.units;
  Outcome outcome = Undecided{fmt::format("{} {} are too few to begin", units, plan.noun),
                              static_cast<double>(units + 1)};
  if (evidence_) {
    outcome = experiment_->review(*evidence_, (1 - share_for_bets) * level_);
    standing_.is_suspicious = evidence_->is_suspicious();
  }
  if (auto* pass = std::get_if<Pass>(&outcome)) {
    pass->note = fmt::format("{} {}{}", units, plan.noun, pass->note);
    if (const auto why = evidence_->shortfall(plan.demanded, units, plan.noun)) outcome = *why;
  }
  const auto* undecided = std::get_if<Undecided>(&outcome);
  standing_.needed = undecided != nullptr ? undecided->needed : 0;
  if (undecided != nullptr && undecided->is_final) standing_.most = 0;
  return outcome;
}

}  // namespace bayescheck::judging
