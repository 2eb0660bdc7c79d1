#include <bayescheck/check/engine/evidence.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

Vector ends_of(const Scores& scores, Interval Score::* interval, double Interval::* end) {
  return Vector::NullaryExpr(std::ssize(scores), [&](Index k) { return scores[k].*interval.*end; });
}

// The size at which a rising effect reaches this mean, from above. It is infinite past 10.
double size_with(const std::function<double(double)>& effect, double mean) {
  double low = 1e-9;
  double high = 10;
  if (!(effect(high) >= mean)) return infinity;
  while (high > 1.001 * low) {
    const double middle = std::sqrt(low * high);
    (effect(middle) < mean ? low : high) = middle;
  }
  return high;
}

}  // namespace

Evidence::Evidence(const Scores& scores, double level)
    : scores_(scores),
      level_(level),
      least_(ends_of(scores, &Score::range, &Interval::lowest)),
      greatest_(ends_of(scores, &Score::range, &Interval::highest)),
      test_(ends_of(scores, &Score::allowed, &Interval::lowest),
            ends_of(scores, &Score::allowed, &Interval::highest), least_, greatest_) {
  test_.weigh(Vector::NullaryExpr(std::ssize(scores), [&](Index k) { return scores[k].weight; }));
}

void Evidence::add(const Matrix& values) {
  if (values.hasNaN()) throw std::logic_error("a judge has made a score that is NaN");
  // They leave their ranges only by rounding.
  test_.add(values.cwiseMax(least_.replicate(1, values.cols()))
                .cwiseMin(greatest_.replicate(1, values.cols())));
  // The last point is always the present one, and the others are at least 1% apart.
  const std::size_t size = curve_.size();
  if (size > 1 && curve_[size - 1].x < 1.01 * curve_[size - 2].x) curve_.pop_back();
  curve_.push_back({static_cast<double>(test_.count()), test_.log_wealth() / std::numbers::ln10});
}

// A tiny constant, or a rare event that has not come yet, is many errors off but wins no bet.
bool Evidence::is_off(Index score, double level) const {
  return test_.log_wealth(score) > 2 &&
         normal_cdf(-test_.excess(score)) < level / static_cast<double>(scores_.size());
}

bool Evidence::is_suspicious() const {
  for (Index k = 0; k < std::ssize(scores_); ++k) {
    if (is_off(k, 0.005)) return true;
  }
  return test_.log_wealth() > std::log(10);
}

std::vector<Index> Evidence::suspects() const {
  Index best = 0;
  for (Index k = 0; k < std::ssize(scores_); ++k) {
    if (test_.log_wealth(k) > test_.log_wealth(best)) best = k;
  }
  std::vector<Index> found;
  for (Index k = 0; k < std::ssize(scores_); ++k) {
    if (k == best || is_off(k, 1e-4)) found.push_back(k);
  }
  std::ranges::stable_sort(
      found, {}, [&](Index k) { return std::pair(scores_[k].tier, -test_.log_wealth(k)); });
  return found;
}

double Evidence::detectable(Index score) const {
  return test_.detectable(score, level_, static_cast<double>(test_.count()));
}

bool Evidence::excludes(Index score, double size) const {
  return scores_[score].effect && scores_[score].effect(size) >= detectable(score);
}

Excluded Evidence::excluded() const {
  std::optional<double> variance;
  Excluded excluded;
  for (Index k = 0; k < std::ssize(scores_); ++k) {
    const Score& score = scores_[k];
    if (!score.effect) continue;
    const double size = size_with(score.effect, detectable(k));
    if (score.error == Error::shift) excluded.mean = std::max(excluded.mean, size);
    if (score.error == Error::variance) variance = std::max(variance.value_or(0), size);
    if (score.error != Error::shift) excluded.spread = std::min(excluded.spread, size);
  }
  excluded.variance = variance.value_or(infinity);
  return excluded;
}

std::optional<Undecided> Evidence::shortfall(double shift, Index units,
                                             const std::string& noun) const {
  constexpr double out_of_reach = 1e9;
  const auto count = static_cast<double>(test_.count());
  const auto undecided = [&](const std::string& why, double replicates, const char* gain) {
    const double more = (replicates - count) * std::min(1.0, static_cast<double>(units) / count);
    return Undecided{
        fmt::format("{} {} {}; {} would {}", units, noun, why,
                    replicates < out_of_reach ? "about " + rounded_up(more) + " more " + noun
                                              : "no number that could be had",
                    gain),
        static_cast<double>(units) + more};
  };
  // Right code ends this near to a failure at most a hundred times as often as it fails.
  if (test_.log_wealth() > std::log(std::max(100.0, 0.01 / level_))) {
    return undecided(fmt::format("point to a fault, at odds of {} to 1, where a failure needs {}",
                                 to_text(std::exp(test_.log_wealth()), 2), to_text(1 / level_, 2)),
                     -std::log(level_) * count / test_.log_wealth(), "show it, if there is one");
  }
  if (shift == infinity) return std::nullopt;
  double needed = count;
  const Score* weakest = nullptr;
  for (Index k = 0; k < std::ssize(scores_); ++k) {
    if (!scores_[k].effect || scores_[k].error != Error::shift) continue;
    if (weakest == nullptr) weakest = &scores_[k];
    const double effect = scores_[k].effect(shift);
    for (; needed < out_of_reach && !(effect >= test_.detectable(k, level_, needed));
         needed *= 1.05) {
      weakest = &scores_[k];
    }
  }
  if (weakest == nullptr) return Undecided{fmt::format("nothing varies in {} {}", units, noun)};
  if (needed == count) return std::nullopt;
  return undecided(fmt::format("are too few to exclude a shift of {} sd in {}", to_text(shift, 2),
                               weakest->name),
                   needed, "settle it");
}

}  // namespace bayescheck::judging
