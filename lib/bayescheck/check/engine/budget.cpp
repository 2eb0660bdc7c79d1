#include <bayescheck/check/engine/budget.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {

std::string rounded_up(double count) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(count)) - 1));
  return fmt::format("{:.0f}", std::ceil(count / unit) * unit);
}

Budget::Budget(const JudgeOptions& options)
    : options_(options), end_(options.clock() + options.seconds) {}

double Budget::seconds_left() const {
  return std::min(end_, stage_end_) - options_.clock();
}

std::string Budget::stopped() const {
  return stopped_.empty() && seconds_left() < 0 ? clock_ended : stopped_;
}

double Budget::work_left() const {
  const bool is_known = best_pace_ > 0 && best_pace_ < infinity;
  return is_known ? seconds_left() * options_.threads / best_pace_ : infinity;
}

void Budget::limit_time(double share) {
  if (!options_.only) stage_end_ = options_.clock() + share * options_.seconds;
}

// The first request is small, to learn the pace. The clock makes none less work than the last, or a
// fixed cost for each request would shrink them to nothing.
Index Budget::allow(Index wanted, const Cost& cost) const {
  constexpr double first_work = 400;
  if (!stopped().empty()) return 0;
  const double seconds = std::min(options_.timeout / 4, seconds_left());
  const double work =
      cost.last_work > 0 ? std::max(1.0, seconds / cost.last_seconds) * cost.last_work : first_work;
  Index units = std::min({wanted, cost.most, draws_left() / cost.draws});
  while (units >= 2 * cost.least && static_cast<double>(units) * cost.work > work) units /= 2;
  return units / cost.least * cost.least;
}

void Budget::ask(Index units, Cost& cost, bool is_first, const std::function<void()>& request) {
  spent_ += units * cost.draws;
  const double started = options_.clock();
  request();
  if (!is_first) return;
  cost.last_work = static_cast<double>(units) * cost.work;
  cost.last_seconds = options_.clock() - started;
  best_pace_ = std::min(best_pace_, cost.last_seconds / cost.last_work);
}

void Budget::mind_the_clock() const {
  if (!stopped().empty()) throw Shortage("--seconds " + rounded_up(4 * options_.seconds));
}

// It asks for four times what is needed so far, since a diagnosis goes on in doubling steps.
void Budget::require(Index units, const Cost& cost) const {
  if (units * cost.draws > draws_left()) {
    throw Shortage("--draws " + rounded_up(4 * static_cast<double>(spent_ + units * cost.draws)));
  }
  mind_the_clock();
  if (const double share = static_cast<double>(units) * cost.work / work_left(); share > 1) {
    throw Shortage("--seconds " + rounded_up(4 * (options_.seconds + share * seconds_left())));
  }
}

void Budget::spend(Index units, Cost& cost, const std::function<void(Index)>& request) {
  units = (units + cost.least - 1) / cost.least * cost.least;
  for (Index size = 0; units > 0; units -= size) {
    require(units, cost);
    size = std::max(allow(units, cost), cost.least);
    ask(size, cost, true, [&] { request(size); });
  }
}

}  // namespace bayescheck::judging
