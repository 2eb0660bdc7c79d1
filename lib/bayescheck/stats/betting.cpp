#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/stats/betting.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr Require betting_requires("BettingTest");
constexpr int stakes = 9;
constexpr Index block = 64;  // so many factors of at least 0.1 cannot underflow

double stake(int j) {
  return std::ldexp(0.9, -j);
}

Vector no_slack(Index features) {
  betting_requires.some("the number of features", features);
  return Vector::Zero(features);
}

}  // namespace

BettingTest::BettingTest(Index features) : BettingTest(no_slack(features), no_slack(features)) {}

BettingTest::BettingTest(const Vector& lowest, const Vector& highest)
    : lowest_(lowest),
      highest_(highest),
      log_wealths_(Eigen::ArrayXXd::Zero(lowest_.size(), 2 * stakes)),
      sums_(no_slack(lowest_.size())),
      squares_(sums_) {
  betting_requires.size("the size of highest", highest_.size(), lowest_.size());
  for (const double limit : lowest_) betting_requires.between("lowest", limit, -1, 0);
  for (const double limit : highest_) betting_requires.between("highest", limit, 0, 1);
}

void BettingTest::add(const Matrix& scores) {
  betting_requires.size("the number of rows of the scores", scores.rows(), sums_.size());
  for (const double score : scores.reshaped()) {
    if (std::abs(score) > 1) betting_requires.between("a score", score, -1, 1);
  }
  for (Index first = 0; first < scores.cols(); first += block) {
    const auto d = scores.middleCols(first, std::min(block, scores.cols() - first)).array();
    // Each is at least −1, and has a mean of at most 0 under the hypothesis.
    const Eigen::ArrayXXd rise = (d.colwise() - highest_).colwise() / (1 + highest_);
    const Eigen::ArrayXXd fall = (d.colwise() - lowest_).colwise() / (lowest_ - 1);
    for (int j = 0; j < stakes; ++j) {
      log_wealths_.col(j) += (1 + stake(j) * rise).rowwise().prod().log();
      log_wealths_.col(stakes + j) += (1 + stake(j) * fall).rowwise().prod().log();
    }
    sums_ += d.rowwise().sum();
    squares_ += d.square().rowwise().sum();
  }
  count_ += scores.cols();
  const double top = log_wealths_.maxCoeff();
  log_wealth_ =
      sums_.hasNaN() ? infinity : top + std::log((log_wealths_ - top).max(-100).exp().mean());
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
  const double limit = std::log(static_cast<double>(log_wealths_.size()) / level);
  const auto on_side = [&](double sign, double slack, int first) {
    double least = infinity;
    for (int j = 0; j < stakes; ++j) {
      const double lambda = stake(j) / (1 + slack);
      const double cost = lambda * (sign * mean(feature) - slack) -
                          log_wealths_(feature, first + j) / static_cast<double>(count_);
      const double gain =
          cost + limit / replicates + z * lambda * sd(feature) / std::sqrt(replicates);
      if (gain < 0.5) least = std::min(least, slack + (1 - std::sqrt(1 - 2 * gain)) / lambda);
    }
    return least;
  };
  return std::max(on_side(1, highest_[feature], 0), on_side(-1, -lowest_[feature], stakes));
}

}  // namespace bayescheck
