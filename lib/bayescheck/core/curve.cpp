#include <bayescheck/core/curve.hpp>

#include <cmath>

namespace bayescheck {

Curve tabulate(const std::vector<double>& xs, const RealFunction& f) {
  Curve curve;
  curve.reserve(xs.size());
  for (const double x : xs) curve.push_back({x, f(x)});
  return curve;
}

std::vector<double> powers_of_ten(int first, int last, int per_decade) {
  std::vector<double> powers;
  for (int k = first * per_decade; k <= last * per_decade; ++k) {
    powers.push_back(std::pow(10.0, static_cast<double>(k) / per_decade));
  }
  return powers;
}

}  // namespace bayescheck
