#pragma once

#include <bayescheck/core/types.hpp>

#include <vector>

namespace bayescheck {

struct Point {
  double x;
  double y;
};
using Curve = std::vector<Point>;

/// The points (x, f(x)).
Curve tabulate(const std::vector<double>& xs, const RealFunction& f);

/// 10^first, …, 10^last, with `per_decade` evenly spaced exponents in each decade.
std::vector<double> powers_of_ten(int first, int last, int per_decade = 1);

}  // namespace bayescheck
