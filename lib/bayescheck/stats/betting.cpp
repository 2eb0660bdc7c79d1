#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/stats/betting.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

constexpr Require betting_requires("BettingTest");
constexpr int stakes = 9;
constexpr Index block = 256;  // so many factors of at least 0.1 cannot underflow

constexpr double stake(int j) {
  return 0.9 / (1 << j);
}

Vector no_slack(Index features) {
  betting_requires.some("the number of features", features);
  return Vector::Zero(features);
}

}  // namespace

BettingTest::BettingTest(Index features) : BettingTest(no_slack(features), no_slack(features)) {}

BettingTest::BettingTest(const Vector& lowest, const Vector& highest)
    : BettingTest(lowest, highest, -Vector::Ones(lowest.size()), Vector::Ones(lowest.size())) {}

BettingTest::BettingTest(const Vector& lowest, const Vector& highest, const Vector& least,
                         const Vector& greatest)
    : lowest_(lowest),
      highest_(highest),
      least_(least),
      greatest_(greatest),
      log_wealths_(Eigen::ArrayXXd::Zero(2 * Index{stakes}, lowest_.size())),
      sums_(no_slack(lowest_.size())),
      squares_(sums_),
      log_weights_(sums_) {
  betting_requires.size("the size of highest", highest.size(), lowest.size());
  betting_requires.size("the size of least", least.size(), lowest.size());
  betting_requires.size("the size of greatest", greatest.size(), lowest.size());
  for (const double limit : lowest) betting_requires.between("lowest", limit, -1, 0);
  for (const double limit : highest) betting_requires.between("highest", limit, 0, 1);
  for (const double x : least) betting_requires.that(x >= -1 && x < 0, "least", x, "in [-1, 0)");
  for (const double x : greatest)
    betting_requires.that(x > 0 && x <= 1, "greatest", x, "in (0, 1]");
}

void BettingTest::weigh(const Vector& weights) {
  betting_requires.size("the size of weights", weights.size(), sums_.size());
  betting_requires.size("the number of replicates so far", count_, 0);
  for (const double weight : weights) betting_requires.positive("a weight", weight);
  log_weights_ = (weights / weights.mean()).array().log();
}

void BettingTest::bet(Index feature, const Eigen::Ref<const Matrix>& scores) {
  const double lowest = lowest_[feature];
  const double highest = highest_[feature];
  const double least = least_[feature];
  const double greatest = greatest_[feature];
  std::array<double, stakes> on_rise{};
  std::array<double, stakes> on_fall{};
  on_rise.fill(1);
  on_fall.fill(1);
  const auto settle = [&] {
    for (int j = 0; j < stakes; ++j) {
      log_wealths_(j, feature) += std::log(std::exchange(on_rise[j], 1));
      log_wealths_(stakes + j, feature) += std::log(std::exchange(on_fall[j], 1));
    }
  };
  for (const double d : scores.row(feature)) {
    if (d < least || d > greatest) betting_requires.between("a score", d, least, greatest);
    // Each is at least −1, and has a mean of at most 0 under the hypothesis.
    const double rise = (d - highest) / (highest - least);
    const double fall = (lowest - d) / (greatest - lowest);
    for (int j = 0; j < stakes; ++j) {
      on_rise[j] *= 1 + stake(j) * rise;
      on_fall[j] *= 1 + stake(j) * fall;
    }
    if (std::max(rise, fall) > 10) settle();  // or else the products could overflow
    sums_[feature] += d;
    squares_[feature] += d * d;
  }
  settle();
}

void BettingTest::add(const Matrix& scores) {
  betting_requires.size("the number of rows of the scores", scores.rows(), sums_.size());
  for (Index first = 0; first < scores.cols(); first += block) {
    for (Index k = 0; k < scores.rows(); ++k) {
      bet(k, scores.middleCols(first, std::min(block, scores.cols() - first)));
    }
  }
  count_ += scores.cols();
  const auto logs = log_wealths_.rowwise() + log_weights_.transpose();
  const double top = logs.maxCoeff();
  log_wealth_ = sums_.hasNaN() ? infinity : top + std::log((logs - top).max(-100).exp().mean());
}

TestResult BettingTest::result(double level) const {
  betting_requires.that(level > 0 && level < 1, "level", level, "in (0, 1)");
  return {.statistic = "log of the wealth",
          .expected = 0,
          .observed = std::max(log_wealth(), 0.0),
          .lowest = 0,
          .highest = -std::log(level),
          .level = level};
}

double BettingTest::log_wealth(Index feature) const {
  return log_wealths_.col(feature).maxCoeff();
}

double BettingTest::mean(Index feature) const {
  return sums_[feature] / static_cast<double>(count_);
}

double BettingTest::sd(Index feature) const {
  const double mean_square = squares_[feature] / static_cast<double>(count_);
  return std::sqrt(std::max(mean_square - square(mean(feature)), 0.0));
}

double BettingTest::excess(Index feature) const {
  const double gap = std::max(mean(feature) - highest_[feature], lowest_[feature] - mean(feature));
  return gap > 0 ? gap * std::sqrt(count_) / sd(feature) : 0;
}

// A bet on x gains λx − c a replicate, where the cost c = λx − log(1 + λx) has been observed. If x
// has the mean g, that adds about (λg)²/2 to c. The gain must reach the limit with z sds to spare.
double BettingTest::detectable(Index feature, double level, double replicates) const {
  static const double z = normal_upper_quantile(1 - stated_power);
  const double limit =
      std::log(static_cast<double>(log_wealths_.size()) / level) - log_weights_[feature];
  const auto on_side = [&](double sign, double slack, double worst, int first) {
    double least = infinity;
    for (int j = 0; j < stakes; ++j) {
      const double lambda = stake(j) / (worst + slack);
      const double cost = lambda * (sign * mean(feature) - slack) -
                          log_wealths_(first + j, feature) / static_cast<double>(count_);
      const double gain =
          cost + limit / replicates + z * lambda * sd(feature) / std::sqrt(replicates);
      if (gain < 0.5) least = std::min(least, slack + (1 - std::sqrt(1 - 2 * gain)) / lambda);
    }
    return least;
  };
  return std::max(on_side(1, highest_[feature], -least_[feature], 0),
                  on_side(-1, -lowest_[feature], greatest_[feature], stakes));
}

}  // namespace bayescheck
