// What to make of errors that stop falling. The slopes before that are slope_verdict.cpp's.

#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/detail/slopes.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr double fall_to_round_off = 5e5;

class FloorJudge {
 public:
  FloorJudge(std::span<const Level> levels, double expected, const RateOptions& options)
      : levels_(levels), expected_(expected), options_(options) {
    // One error may be small by luck, as where its sign changes. Two neighbours hardly are.
    for (Index i = 0; i < last_; ++i) {
      if (const double pair = std::max(levels[i].y, levels[i + 1].y); pair > 0) {
        lowest_ = std::min(lowest_, pair);
      }
    }
  }

  [[nodiscard]] RateResult judge() const {
    RateResult result = options_.floor > 0 ? judge_stated_floor() : judge_up_to(last_);
    const Level& end = levels_[last_];
    if (end.y >= levels_[0].y && end.y > 300 * std::max(lowest_, options_.floor)) {
      result.verdict = result.verdict == Verdict::pass ? Verdict::inconclusive : Verdict::fail;
      result.reason = fmt::format("the errors diverge: from {} they climb to {}, above the first",
                                  to_text(lowest_, 3), to_text(end.y, 3));
      return result;
    }
    if (result.verdict == Verdict::pass || options_.floor > 0 || !options_.allow_floor) {
      return result;
    }
    for (const double margin : {1, 10, 100}) {  // the lowest errors may lie below the noise
      if (const auto before = judge_before_round_off(margin * lowest_)) return *before;
    }
    if (last_ >= 2 && stalls(last_ - 1) && (stalls(last_ - 2) || 1000 * end.y < levels_[0].y)) {
      result.reason += fmt::format("; the errors stop falling near {}, which is a wrong limit "
                                   "unless they are uncertain by that much, as --floor would say",
                                   to_text(end.y, 3));
    }
    return result;
  }

 private:
  [[nodiscard]] RateResult judge_up_to(Index last) const {
    RateResult result = judge_slopes(levels_.first(last + 1), expected_, options_);
    if (last < last_) result.reason += fmt::format(", before a floor of {} points", last_ - last);
    return result;
  }

  [[nodiscard]] bool stalls(Index i) const {
    const double slope = chord(levels_[i], levels_[i + 1]);
    return !(std::isfinite(slope) && slope / expected_ > 0.1);
  }

  // The last level before the first slope that this uncertainty could move by over the tolerance.
  [[nodiscard]] Index last_above(double floor) const {
    const auto is_clear = [&](const Level& a, const Level& b) {
      const double movement = std::log1p(floor / a.y) - std::log1p(-floor / b.y);
      return movement <= options_.tolerance * std::abs(std::log(b.x / a.x));
    };
    Index i = 0;
    while (i < last_ && is_clear(levels_[i], levels_[i + 1])) ++i;
    return i;
  }

  [[nodiscard]] double extrapolate(Index from, Index to, double slope) const {
    return levels_[from].y * std::pow(levels_[to].x / levels_[from].x, slope);
  }

  [[nodiscard]] RateResult judge_stated_floor() const {
    const Index last = last_above(options_.floor);
    RateResult result = judge_up_to(last);
    const double slowest = expected_ - std::copysign(options_.tolerance, expected_);
    for (Index i = last + 1; i <= last_ && result.verdict == Verdict::pass; ++i) {
      const double most =
          extrapolate(last, i, slowest) * (1 + options_.floor / levels_[last].y) + options_.floor;
      if (levels_[i].y <= most) continue;
      result.verdict = Verdict::inconclusive;
      result.reason +=
          fmt::format(", but the floor {} cannot explain the error {} at {}",
                      to_text(options_.floor), to_text(levels_[i].y, 3), to_text(levels_[i].x, 6));
    }
    return result;
  }

  // Round-off lies far below the first errors, stays below them, and grows no faster than x⁻².
  [[nodiscard]] std::optional<RateResult> judge_before_round_off(double floor) const {
    const Index last = last_above(floor);
    Index turn = last;
    while (turn < last_ && !stalls(turn)) ++turn;
    const RateResult result = judge_up_to(last);
    if (turn == last_ || result.verdict == Verdict::inconclusive) return std::nullopt;
    double first =
        0;  // an early error above the line, as of an unstable step, is no part of the fall
    for (Index i = 0; i <= last; ++i) {
      if (levels_[i].y < 3 * extrapolate(last, i, result.slope)) {
        first = std::max(first, levels_[i].y);
      }
    }
    const double noise = 50 * std::max(levels_[turn].y, extrapolate(last, turn, result.slope));
    for (Index i = turn + 1; i <= last_; ++i) {
      const double growth = std::exp(2 * std::abs(std::log(levels_[i].x / levels_[turn].x)));
      if (levels_[i].y >= std::min(first, noise * growth)) return std::nullopt;
    }
    return first >= fall_to_round_off * lowest_ ? std::optional(result) : std::nullopt;
  }

  std::span<const Level> levels_;
  Index last_ = std::ssize(levels_) - 1;
  double expected_;
  RateOptions options_;
  double lowest_ = infinity;
};

}  // namespace

RateResult judge_rate(Curve curve, double expected, const RateOptions& options) {
  constexpr Require require("judge_rate");
  require.finite("expected", expected);
  require.positive("tolerance", options.tolerance);
  require.at_least("decades", options.decades, 0);
  require.at_least("floor", options.floor, 0);
  require.that(expected != 0 || options.towards, "expected", expected,
               "non-zero unless the limit is given");
  require.some("the number of points", std::ssize(curve));
  for (std::size_t i = 0; i < curve.size(); ++i) {
    require.positive(fmt::format("x[{}]", i), curve[i].x);
    require.at_least(fmt::format("y[{}]", i), curve[i].y, 0);
  }
  const bool to_zero = options.towards ? options.towards == Limit::zero : expected > 0;
  std::ranges::stable_sort(curve, {},
                           [&](const Point& point) { return to_zero ? -point.x : point.x; });
  const std::vector<Level> levels = pool_levels(curve, expected, options.allow_noise);
  const bool should_vanish = to_zero ? expected > 0 : expected < 0;
  require.that(should_vanish || options.floor == 0, "floor", options.floor,
               "0 unless y is to vanish");

  RateResult result = should_vanish ? FloorJudge(levels, expected, options).judge()
                                    : judge_slopes(levels, expected, options);
  result.points.assign(levels.begin(), levels.end());
  for (std::size_t i = 1; i < levels.size(); ++i) {
    result.local_slopes.push_back(chord(levels[i - 1], levels[i]));
  }
  return result;
}

}  // namespace bayescheck
