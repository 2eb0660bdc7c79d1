#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/detail/slopes.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

// Every range runs from a given level to the last. Slope i joins the levels i and i + 1.
class SlopeJudge {
 public:
  SlopeJudge(std::span<const Level> levels, double expected, const RateOptions& options)
      : levels_(levels), expected_(expected), options_(options) {
    for (Index i = 0; i < last_; ++i) slopes_.push_back(chord(levels[i], levels[i + 1]));
  }

  [[nodiscard]] RateResult judge() const {
    if (!is_long_enough(0)) {
      return result(Verdict::inconclusive, 0,
                    fmt::format("a verdict needs 3 sizes or more, over {} decades",
                                to_text(options_.decades)));
    }
    Index holding = last_;
    while (holding > 0 && shortfall(slopes_[holding - 1]) <= options_.tolerance) --holding;
    if (is_long_enough(holding) && !may_be_chance(holding)) {
      return accept(holding,
                    fmt::format("the slope holds over {} decades", to_text(decades(holding), 3)));
    }
    if (const auto limit = geometric_limit();
        limit && holding < last_ && shortfall(*limit) <= options_.tolerance) {
      RateResult closing =
          accept(last_ - 3, "the local slopes close in geometrically on " + to_text(*limit, 4));
      closing.slope = slopes_.back();
      return closing;
    }
    Index first = std::max<Index>(0, last_ - 3);
    while (!is_long_enough(first)) --first;
    if (settles_elsewhere(first)) {
      return result(Verdict::fail, first,
                    "the slope settles at " + to_text(chord(levels_[first], levels_[last_]), 4));
    }
    return is_noisy() ? judge_noisy()
                      : result(Verdict::inconclusive, first,
                               "the local slopes have not settled beyond doubt. More sizes, nearer "
                               "the limit, would help");
  }

 private:
  [[nodiscard]] double position(Index i) const {
    return std::abs(std::log(levels_[i].x) - std::log(levels_[0].x));
  }
  [[nodiscard]] double decades(Index first) const {
    return (position(last_) - position(first)) / std::log(10);
  }
  [[nodiscard]] bool is_long_enough(Index first) const {
    return last_ - first >= 2 && decades(first) >= options_.decades - 1e-9;
  }
  [[nodiscard]] std::span<const double> slopes(Index first) const {
    return std::span(slopes_).subspan(first);
  }
  [[nodiscard]] double spread(Index first) const {
    return std::ranges::max(slopes(first)) - std::ranges::min(slopes(first));
  }

  [[nodiscard]] double shortfall(double slope) const {
    if (!std::isfinite(slope)) return infinity;
    const double excess = expected_ < 0 ? expected_ - slope : slope - expected_;
    return options_.at_least ? -excess : std::abs(excess);
  }

  [[nodiscard]] bool lies_outside(const Interval& interval) const {
    return shortfall(std::clamp(expected_, interval.lowest, interval.highest)) > options_.tolerance;
  }

  // How far slope i stands out from both its neighbours. Smooth convergence has no such zigzag.
  [[nodiscard]] double zigzag(Index i) const {
    const auto [low, high] = std::minmax(slopes_[i - 1], slopes_[i + 1]);
    return std::max({0.0, slopes_[i] - high, low - slopes_[i]});
  }

  // Noise as rough as the table's own could bring a few slopes this close together.
  [[nodiscard]] bool may_be_chance(Index first) const {
    const Index count = last_ - first;
    if (count == 2 && (first > 0 || spread(first) > 2 * options_.tolerance)) return true;
    const Level& end = levels_[last_];  // two sds of the last slope, if replicates show them
    double roughness =
        2 * std::sqrt(2 * end.scatter / end.replicates) / (position(last_) - position(last_ - 1));
    for (Index i = std::max<Index>(1, last_ - 8); i + 1 < last_; ++i) {
      roughness = std::max(roughness, zigzag(i));
    }
    return options_.allow_noise && count < 6 && roughness > 2 * options_.tolerance &&
           std::pow(spread(first) / roughness, count - 1) > 0.01;
  }

  // A correction of relative size xᵠ makes the slopes' changes fall by e^(−q) for each factor e in
  // x. Under a logarithm they fall far more slowly.
  [[nodiscard]] std::optional<double> geometric_limit() const {
    if (!options_.allow_noise || last_ < 3 || !is_long_enough(last_ - 3)) return std::nullopt;
    const auto step = [&](Index i) { return (position(i + 1) - position(i - 1)) / 2; };
    const auto change = [&](Index i) { return slopes_[i] - slopes_[i - 1]; };
    const Index i = last_ - 1;
    const double order = std::log(change(i - 1) / step(i - 1) / (change(i) / step(i))) /
                         ((step(i - 1) + step(i)) / 2);
    if (!(order >= 0.4) || (last_ > 3 && zigzag(i - 2) > 0)) return std::nullopt;
    return slopes_[i] + change(i) / std::expm1(order * step(i));
  }

  // Under a factor logᵃ x the slope is off by a/|ln x|, so it creeps into any tolerance. Then the
  // reciprocal of its error is linear in ln x, where a power-law correction makes it exponential.
  [[nodiscard]] std::optional<double> power_of_logarithm() const {
    if (last_ < 3 || options_.at_least) return std::nullopt;
    const Index stride = std::max<Index>(1, last_ / 4);
    std::array<double, 3> reciprocal{};
    std::array<double, 3> middle{};
    for (Index k = 0; k < 3; ++k) {
      const Point& a = levels_[last_ - (3 - k) * stride];
      const Point& b = levels_[last_ - (2 - k) * stride];
      reciprocal[k] = 1 / (chord(a, b) - expected_);
      middle[k] = (std::log(a.x) + std::log(b.x)) / 2;
    }
    const double early = (middle[1] - middle[0]) / (reciprocal[1] - reciprocal[0]);
    const double late = (middle[2] - middle[1]) / (reciprocal[2] - reciprocal[1]);
    const bool closing = reciprocal[1] / reciprocal[0] > 1 && reciprocal[2] / reciprocal[1] > 1;
    if (closing && std::abs(late) > 0.2 && std::abs(late / early - 1) < 0.2) return late;
    return std::nullopt;
  }

  [[nodiscard]] bool is_finite(Index first) const {
    return std::ranges::all_of(slopes(first), [](double slope) { return std::isfinite(slope); });
  }

  // The slope's interval under either kind of noise. Monte Carlo rates, whose single runs are the
  // noisiest tables, get the stricter level.
  [[nodiscard]] Interval widest_interval(Index first) const {
    const double level = expected_ >= -1.5 && expected_ <= 0.75 ? 2e-4 : 5e-3;
    const Interval a = fit_slope(levels_.subspan(first), Noise::independent).interval(level);
    const Interval b = fit_slope(levels_.subspan(first), Noise::nested).interval(level);
    return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest)};
  }

  // The slopes miss by more than their own spread could still make up, and noise cannot have done
  // it.
  [[nodiscard]] bool settles_elsewhere(Index first) const {
    if (!is_finite(first)) return false;
    const auto [lowest, highest] = std::ranges::minmax(slopes(first));
    const double miss = shortfall(std::clamp(expected_, lowest, highest)) - options_.tolerance;
    const Index earlier = std::max<Index>(0, first - 2);
    return miss > 2 * (highest - lowest) &&
           (!options_.allow_noise || lies_outside(widest_interval(first)) ||
            (is_finite(earlier) && lies_outside(widest_interval(earlier))));
  }

  // The errors scatter about their line, and do not bend away from it.
  [[nodiscard]] bool is_noisy() const {
    if (!options_.allow_noise || !is_finite(0)) return false;
    Index zigzags = 0;
    double roughness = 0;  // the variance of log y that its second differences show
    for (Index i = 1; i < last_; ++i) {
      zigzags += i + 1 < last_ && zigzag(i) > 0 ? 1 : 0;
      roughness += square((slopes_[i] - slopes_[i - 1]) * (position(i + 1) - position(i - 1)) / 2) *
                   levels_[i].replicates / 6 / static_cast<double>(last_ - 1);
    }
    const SlopeFit fit = fit_slope(levels_, Noise::independent);
    return fit.degrees >= static_cast<double>(last_) ||
           (4 * zigzags > last_ - 2 && roughness > 0.1 * square(fit.scatter));
  }

  [[nodiscard]] RateResult judge_noisy() const {
    const SlopeFit fit = fit_slope(levels_, Noise::independent);
    const auto conclude = [&](Verdict verdict, const Interval& interval, const char* advice) {
      RateResult noisy = result(
          verdict, 0,
          fmt::format(
              "the errors are noisy, and over all sizes their slope lies between {} and {}{}",
              to_text(interval.lowest, 3), to_text(interval.highest, 3), advice));
      noisy.slope = fit.slope;
      return noisy;
    };
    const double late = fit_slope(levels_.subspan((last_ - 1) / 2), Noise::independent).slope;
    if (const Interval wide = widest_interval(0);
        lies_outside(wide) &&
        lies_outside({std::min(late, fit.slope), std::max(late, fit.slope)})) {
      return conclude(Verdict::fail, wide, "");
    }
    const Interval likely = fit.interval(0.01);
    if (std::max(shortfall(likely.lowest), shortfall(likely.highest)) > options_.tolerance) {
      return conclude(Verdict::inconclusive, likely,
                      ". More replicates, or a wider range of sizes, would settle it");
    }
    // A long table can hide a stall of its last errors from the fit.
    const double early_scatter =
        fit_slope(levels_.first(last_ + 1 - last_ / 4), Noise::independent).scatter;
    for (Index i = 0; i < last_; ++i) {
      const double noise =
          4 * early_scatter * std::sqrt(1 / levels_[i].replicates + 1 / levels_[last_].replicates);
      if (shortfall(chord(levels_[i], levels_[last_])) >
          options_.tolerance + noise / (position(last_) - position(i))) {
        return conclude(
            Verdict::inconclusive, likely,
            ", but the last ones leave that line. Sizes nearer the limit would settle it");
      }
    }
    return conclude(Verdict::pass, likely, "");
  }

  [[nodiscard]] RateResult accept(Index first, const std::string& reason) const {
    const auto power = power_of_logarithm();
    return power ? result(Verdict::inconclusive, first,
                          fmt::format("the local slopes creep as under a factor |log x|^{}",
                                      to_text(*power, 2)))
                 : result(Verdict::pass, first, reason);
  }

  [[nodiscard]] RateResult result(Verdict verdict, Index first, std::string reason) const {
    const auto by_shortfall = [&](double slope) { return shortfall(slope); };
    return {.verdict = verdict,
            .reason = std::move(reason),
            .slope = chord(levels_[first], levels_[last_]),
            .worst_slope =
                first == last_ ? not_a_number : std::ranges::max(slopes(first), {}, by_shortfall),
            .from = levels_[first].x,
            .to = levels_[last_].x};
  }

  std::span<const Level> levels_;
  Index last_ = std::ssize(levels_) - 1;
  double expected_;
  RateOptions options_;
  std::vector<double> slopes_;
};

}  // namespace

double chord(const Point& a, const Point& b) {
  return (std::log(b.y) - std::log(a.y)) / (std::log(b.x) - std::log(a.x));
}

RateResult judge_slopes(std::span<const Level> levels, double expected,
                        const RateOptions& options) {
  return SlopeJudge(levels, expected, options).judge();
}

}  // namespace bayescheck
