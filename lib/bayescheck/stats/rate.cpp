#include <bayescheck/core/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/rate.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace bayescheck {
namespace {

constexpr Require require("judge_rate");
constexpr Index fewest_slopes = 3;

double chord(const Point& a, const Point& b) {
  return (std::log(b.y) - std::log(a.y)) / (std::log(b.x) - std::log(a.x));
}

// The points first, …, last.
struct Range {
  Index first;
  Index last;
};

class RateJudge {
 public:
  RateJudge(Curve towards_limit, double expected, const RateOptions& options)
      : curve_(std::move(towards_limit)), expected_(expected), options_(options) {
    for (std::size_t i = 1; i < curve_.size(); ++i) {
      slopes_.push_back(chord(curve_[i - 1], curve_[i]));
    }
  }

  [[nodiscard]] RateResult judge() const {
    const Index end = std::ssize(curve_) - 1;
    const auto final_range = range_ending_at(end);
    if (!final_range) {
      return result(Verdict::inconclusive, {0, end},
                    fmt::format("a verdict needs {} points or more, over {} decades",
                                fewest_slopes + 1, to_text(options_.decades)));
    }
    // Step back from the limit, but only across a floor.
    const Index last_stall = options_.allow_floor ? find_last_stall() : -1;
    for (Index last = end; const auto range = range_ending_at(last); --last) {
      if (last < end && last > last_stall) continue;
      if (agrees(*range)) return accept(*range);
      if (refutes(*range) && !stalls(*range)) return refuse(*range);
    }
    if (refutes(*final_range)) return refuse(*final_range);
    return result(Verdict::inconclusive, *final_range, "the local slopes have not settled");
  }

 private:
  [[nodiscard]] double decades(Index i, Index j) const {
    return std::abs(std::log10(curve_[j].x) - std::log10(curve_[i].x));
  }

  // The shortest range with enough slopes and decades.
  [[nodiscard]] std::optional<Range> range_ending_at(Index last) const {
    for (Index first = last - fewest_slopes; first >= 0; --first) {
      if (decades(first, last) >= options_.decades - 1e-9) return Range{first, last};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::span<const double> slopes(const Range& range) const {
    return std::span(slopes_).subspan(range.first, range.last - range.first);
  }

  // Positive for a slope that is steeper than expected.
  [[nodiscard]] double excess(double slope) const {
    return expected_ < 0 ? expected_ - slope : slope - expected_;
  }

  [[nodiscard]] double shortfall(double slope) const {
    if (!std::isfinite(slope)) return infinity;
    return options_.at_least ? -excess(slope) : std::abs(excess(slope));
  }

  [[nodiscard]] bool stalled(double slope) const {
    return expected_ != 0 && !(std::isfinite(slope) && slope / expected_ > 0.1);
  }

  [[nodiscard]] bool stalls(const Range& range) const {
    return std::ranges::any_of(slopes(range), [&](double slope) { return stalled(slope); });
  }

  [[nodiscard]] Index find_last_stall() const {
    Index i = std::ssize(slopes_) - 1;
    while (i >= 0 && !stalled(slopes_[i])) --i;
    return i;
  }

  [[nodiscard]] double worst_slope(const Range& range) const {
    if (range.first == range.last) return not_a_number;
    return std::ranges::max(slopes(range), {}, [&](double slope) { return shortfall(slope); });
  }

  [[nodiscard]] bool agrees(const Range& range) const {
    return shortfall(worst_slope(range)) <= options_.tolerance;
  }

  // The slopes miss by more than their own spread could still make up.
  [[nodiscard]] bool refutes(const Range& range) const {
    const auto local = slopes(range);
    if (!std::ranges::all_of(local, [](double slope) { return std::isfinite(slope); })) {
      return false;
    }
    const auto [lowest, highest] = std::ranges::minmax(local);
    const double miss = std::min(shortfall(lowest), shortfall(highest)) - options_.tolerance;
    return miss > 2 * (highest - lowest);
  }

  // Under a factor logᵃ x the slope is off by a/|ln x|, so it creeps into any tolerance. Then the
  // reciprocal of its error is linear in ln x, where a power-law correction makes it exponential.
  [[nodiscard]] std::optional<double> power_of_logarithm(Index last) const {
    const Index stride = std::max<Index>(1, last / 4);
    std::array<double, 3> reciprocal{};
    std::array<double, 3> position{};
    for (Index k = 0; k < 3; ++k) {
      const Point& a = curve_[last - (3 - k) * stride];
      const Point& b = curve_[last - (2 - k) * stride];
      reciprocal[k] = 1 / (chord(a, b) - expected_);
      position[k] = (std::log(a.x) + std::log(b.x)) / 2;
    }
    const double early = (position[1] - position[0]) / (reciprocal[1] - reciprocal[0]);
    const double late = (position[2] - position[1]) / (reciprocal[2] - reciprocal[1]);
    const bool closing = reciprocal[1] / reciprocal[0] > 1 && reciprocal[2] / reciprocal[1] > 1;
    if (closing && std::abs(late) > 0.2 && std::abs(late / early - 1) < 0.2) return late;
    return std::nullopt;
  }

  [[nodiscard]] RateResult accept(Range range) const {
    if (const auto power = options_.at_least ? std::nullopt : power_of_logarithm(range.last)) {
      return result(
          Verdict::inconclusive, range,
          fmt::format("the local slopes creep as under a factor |log x|^{}", to_text(*power, 2)));
    }
    while (range.first > 0 && shortfall(slopes_[range.first - 1]) <= options_.tolerance) {
      --range.first;
    }
    const Index left_out = std::ssize(curve_) - 1 - range.last;
    return result(
        Verdict::pass, range,
        fmt::format("the slope holds over {} decades{}",
                    to_text(decades(range.first, range.last), 3),
                    left_out > 0 ? fmt::format(", before a floor of {} points", left_out) : ""));
  }

  [[nodiscard]] RateResult refuse(const Range& range) const {
    return result(
        Verdict::fail, range,
        "the slope settles at " + to_text(chord(curve_[range.first], curve_[range.last]), 4));
  }

  [[nodiscard]] RateResult result(Verdict verdict, const Range& range, std::string reason) const {
    return {.verdict = verdict,
            .reason = std::move(reason),
            .slope = chord(curve_[range.first], curve_[range.last]),
            .worst_slope = worst_slope(range),
            .from = curve_[range.first].x,
            .to = curve_[range.last].x,
            .local_slopes = slopes_};
  }

  Curve curve_;
  double expected_;
  RateOptions options_;
  std::vector<double> slopes_;
};

}  // namespace

RateResult judge_rate(Curve curve, double expected, const RateOptions& options) {
  require.finite("expected", expected);
  require.positive("tolerance", options.tolerance);
  require.at_least("decades", options.decades, 0);
  require.that(expected != 0 || options.towards, "expected", expected,
               "non-zero unless the limit is given");
  require.some("the number of points", std::ssize(curve));
  for (std::size_t i = 0; i < curve.size(); ++i) {
    require.positive(fmt::format("x[{}]", i), curve[i].x);
    require.at_least(fmt::format("y[{}]", i), curve[i].y, 0);
  }
  std::ranges::sort(curve, {}, &Point::x);
  if (const auto twin = std::ranges::adjacent_find(curve, {}, &Point::x); twin != curve.end()) {
    require.fail(fmt::format("each x must appear once, but {} is repeated", to_text(twin->x)));
  }
  if (options.towards.value_or(expected > 0 ? Limit::zero : Limit::infinity) == Limit::zero) {
    std::ranges::reverse(curve);
  }
  return RateJudge(std::move(curve), expected, options).judge();
}

}  // namespace bayescheck
