#include <bayescheck/check/engine/budget.hpp>

#include <algorithm>
#include <chrono>

namespace bayescheck::judging {
namespace {

constexpr double work_to_explain = 120'000;

}  // namespace

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Budget::Budget(const JudgeOptions& options)
    : options_(options), end_(now() + options.seconds), deadline_(end_) {}

void Budget::mind_the_clock() const {
  if (now() > deadline_) throw OutOfBudget(clock_ended);
}

void Budget::spend(Index units, Cost& cost, const std::function<void(Index)>& ask) {
  if (units * cost.draws > draws_left()) throw OutOfBudget("the draws ran out; --draws gives more");
  while (units > 0) {
    mind_the_clock();
    const double started = now();
    Index size = std::min(units, cost.most);
    // Never less than last time, or a fixed cost for each request would shrink them to nothing.
    const double pace_here = cost.last_work > 0 ? cost.last_seconds / cost.last_work : best_pace_;
    const double seconds = std::min(options_.timeout / 4, deadline_ - started);
    const double in_time = std::max(seconds / pace_here, cost.last_work) / cost.work;
    if (in_time < static_cast<double>(size)) {
      size =
          std::max<Index>(1, static_cast<Index>(std::max(in_time, 0.0)) / cost.least) * cost.least;
    }
    if (units - size < cost.least) size = units;
    units -= size;
    spent_ += size * cost.draws;
    ask(size);
    cost.last_work = static_cast<double>(size) * cost.work;
    cost.last_seconds = now() - started;
    const double pace = cost.last_seconds / cost.last_work;
    best_pace_ = best_pace_ > 0 ? std::min(best_pace_, pace) : pace;
  }
}

void Budget::hurry(double share_if_slow) {
  if (options_.only) return;
  const double usual = options_.seconds / 4;
  const bool slow = best_pace_ * work_to_explain > usual;
  deadline_ = std::min(end_, now() + (slow ? share_if_slow * options_.seconds : usual));
}

}  // namespace bayescheck::judging
