#include <bayescheck/check/engine/budget.hpp>

#include <algorithm>

namespace bayescheck::judging {
namespace {

constexpr double first_work = 400;
constexpr double work_to_explain = 120'000;

}  // namespace

Budget::Budget(const JudgeOptions& options) : options_(options), end_(now() + options.seconds) {}

double Budget::seconds_left() const {
  const double usual = options_.seconds / 4;
  const bool slow = best_pace_ < infinity && best_pace_ * work_to_explain > usual;
  const double stage = slow ? usual / 50 : usual;
  return std::min(end_, stage_start_ + stage) - now();
}

void Budget::begin_stage() {
  if (!options_.only) stage_start_ = now();
}

void Budget::mind_the_clock() const {
  if (seconds_left() < 0) throw OutOfBudget(clock_ended);
}

void Budget::charge(Index draws) {
  if (draws > draws_left()) throw OutOfBudget(draws_ended);
  spent_ += draws;
}

// The first is small, to learn the pace. None is less work than the last, or a fixed cost for each
// request would shrink them to nothing.
Index Budget::request_size(const Cost& cost) const {
  double work = first_work;
  if (cost.last_work > 0) {
    const double seconds = std::min(options_.timeout / 4, seconds_left());
    work = std::max(1.0, seconds / cost.last_seconds) * cost.last_work;
  }
  const auto units = static_cast<Index>(std::min(work / cost.work, static_cast<double>(cost.most)));
  return std::max(cost.least, units / cost.least * cost.least);
}

void Budget::spend(Index units, Cost& cost, const std::function<void(Index)>& ask) {
  if (units * cost.draws > draws_left()) throw OutOfBudget(draws_ended);
  while (units > 0) {
    mind_the_clock();
    const Index largest = request_size(cost);
    const Index size = units < largest + cost.least ? units : largest;
    units -= size;
    spent_ += size * cost.draws;
    const double started = now();
    ask(size);
    cost.last_work = static_cast<double>(size) * cost.work;
    cost.last_seconds = now() - started;
    best_pace_ = std::min(best_pace_, cost.last_seconds / cost.last_work);
  }
}

}  // namespace bayescheck::judging
