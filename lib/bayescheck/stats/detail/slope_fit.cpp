#include <bayescheck/stats/detail/slopes.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bayescheck {
namespace {

Level pool(std::span<const Point> points, double slope) {
  if (points.size() == 1) return {points[0]};
  const auto count = static_cast<double>(points.size());
  const bool are_replicates = points.front().x == points.back().x;
  const double x =
      are_replicates ? points[0].x : std::sqrt(points[0].x) * std::sqrt(points.back().x);
  Vector y(points.size());
  std::ranges::transform(points, y.begin(),
                         [&](const Point& p) { return p.y * std::pow(x / p.x, slope); });
  const double rms = y.stableNorm() / std::sqrt(count);
  if (!are_replicates || rms == 0) return {{x, rms}};
  return {{x, rms}, count, ((y / rms).array().square() - 1).square().sum() / (count - 1) / 4};
}

}  // namespace

std::vector<Level> pool_levels(const Curve& curve, double slope, bool join_near_sizes) {
  const auto within = [&](double ratio) {
    std::vector<Level> levels;
    for (auto first = curve.begin(), last = first; first != curve.end(); first = last) {
      last = std::find_if(first, curve.end(), [&](const Point& point) {
        return std::max(point.x / first->x, first->x / point.x) > ratio;
      });
      levels.push_back(pool({first, last}, slope));
    }
    return levels;
  };
  const std::vector<Level> levels = within(1);
  return join_near_sizes && levels.size() > 100 ? within(1.1) : levels;
}

Interval SlopeFit::interval(double level) const {
  const double reach = student_upper_quantile(degrees, level / 2) * error;
  return {slope - reach, slope + reach};
}

SlopeFit fit_slope(std::span<const Level> levels, Noise noise) {
  const Index n = std::ssize(levels);
  Matrix rows(n, 3);  // the constant, log x and log y, with white noise
  for (Index i = 0; i < n; ++i) {
    rows.row(i) << 1, std::log(levels[i].x), std::log(levels[i].y);
    rows.row(i) *= std::sqrt(levels[i].replicates);
  }
  for (Index i = n - 1; i > 0 && noise == Noise::nested; --i) {
    const double correlation = std::exp(-std::abs(std::log(levels[i].x / levels[i - 1].x)));
    rows.row(i) =
        (rows.row(i) - correlation * rows.row(i - 1)) / std::sqrt(1 - square(correlation));
  }
  const auto project_out = [&](Index from, Index column) {
    const double coefficient =
        rows.col(from).dot(rows.col(column)) / rows.col(column).squaredNorm();
    rows.col(from) -= coefficient * rows.col(column);
    return coefficient;
  };
  project_out(1, 0);
  project_out(2, 0);
  const double slope = project_out(2, 1);
  auto degrees = static_cast<double>(n - 2);
  double variance = rows.col(2).squaredNorm() / degrees;

  // Many replicates know their own noise better than a few residuals do, unless the line misfits.
  if (const double fewest = std::ranges::min(levels, {}, &Level::replicates).replicates;
      fewest >= 10) {
    const double own =
        std::accumulate(levels.begin(), levels.end(), 0.0,
                        [](double sum, const Level& level) { return sum + level.scatter; }) /
        static_cast<double>(n);
    if (variance < 4 * own) {
      variance = std::max(variance, own);
      degrees += static_cast<double>(n) * fewest / 8;  // a variance of squares has heavy tails
    }
  }
  return {slope, std::sqrt(variance) / rows.col(1).norm(), degrees, std::sqrt(variance)};
}

}  // namespace bayescheck
