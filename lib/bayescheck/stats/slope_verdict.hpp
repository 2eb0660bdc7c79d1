#pragma once

#include <bayescheck/stats/rate.hpp>
#include <bayescheck/stats/slope_fit.hpp>

namespace bayescheck {

/// The slope of log y against log x.
double chord(const Point& a, const Point& b);

/// The verdict of `judge_rate` on levels that run towards the limit and have no floor to leave out.
RateResult judge_slopes(std::span<const Level> levels, double expected, const RateOptions& options);

}  // namespace bayescheck
