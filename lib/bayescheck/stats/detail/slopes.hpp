#pragma once

// The slope of log y against log x: its fit through noisy errors, and its verdict.

#include <bayescheck/stats/detail/distributions.hpp>
#include <bayescheck/stats/rate.hpp>

#include <span>

namespace bayescheck {

/// The root mean square of the errors at one size.
struct Level : Point {
  double replicates = 1;
  double scatter = 0;  ///< the variance of log y times the replicates, as they themselves show it
};

/// Joins the points of one x. A table of over 100 sizes also joins those within 10% of each other,
/// along the given slope, since rounding would decide the slopes between them. The curve is sorted.
std::vector<Level> pool_levels(const Curve& curve, double slope, bool join_near_sizes);

/// Separate runs have independent errors. Those of one growing sample have the correlation x/x'.
enum class Noise : bool { independent, nested };

struct SlopeFit {
  double slope;
  double error;    ///< its standard error
  double degrees;  ///< of freedom in that error
  double scatter;  ///< the sd of log y about the line, for one replicate

  /// Student's interval, which misses the slope with this probability.
  [[nodiscard]] Interval interval(double level) const;
};

/// By generalised least squares, for 3 or more levels.
SlopeFit fit_slope(std::span<const Level> levels, Noise noise);

/// The slope of log y against log x.
double chord(const Point& a, const Point& b);

/// The verdict of `judge_rate` on levels that run towards the limit and have no floor to leave out.
RateResult judge_slopes(std::span<const Level> levels, double expected, const RateOptions& options);

}  // namespace bayescheck
