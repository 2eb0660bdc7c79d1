#pragma once

// The laws that the exact tests need. Boost.Math is slow to compile, so it stays behind here.

#include <cmath>
#include <numbers>

namespace bayescheck {

struct Interval {
  double lowest;
  double highest;
};

inline double normal_cdf(double z) {
  return std::erfc(-z / std::numbers::sqrt2) / 2;
}
double chi_squared_cdf(double degrees, double x);

/// Of the ratio of two independent χ² with these degrees of freedom each.
double fisher_cdf(double degrees, double x);

/// T(h, a) = P(X > h and 0 < Y < a·X), for independent standard normal X and Y.
double owens_t(double h, double a);

/// The z with P(N(0, 1) > z) = tail.
double normal_upper_quantile(double tail);

/// The same for Student's law.
double student_upper_quantile(double degrees, double tail);

/// The interval that leaves `tail` of χ² on each side.
Interval chi_squared_interval(double degrees, double tail);

/// The narrowest range of counts that leaves at most `tail` of the binomial law on each side.
Interval binomial_interval(double trials, double probability, double tail);

/// The rates at which the count reaches the given range with a probability of more than `tail`.
Interval binomial_rates_reaching(double trials, const Interval& counts, double tail);

/// For independent dᵢ that are symmetric about 0, P(|Σd| > limit·√Σd²) ≤ level (Hoeffding).
inline double hoeffding_limit(double level) {
  return std::sqrt(2 * std::log(2 / level));
}

}  // namespace bayescheck
