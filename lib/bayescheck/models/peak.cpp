#include <bayescheck/models/peak.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {

double Peak::likelihood(const Vector& x) const {
  return 1 - modulus((x - centre).norm());
}

Potential Peak::potential() const {
  return [*this](const Vector& x) { return -std::log1p(-modulus((x - centre).norm())); };
}

double Peak::modulus(double step) const {
  const double t = std::min(step / radius, 1.0);
  return depth * (beta > 0 ? std::pow(t, beta) : 2 / (2 - std::log(t)));
}

double Peak::holder_constant(double exponent) const {
  return exponent > beta && depth > 0 ? infinity : depth / std::pow(radius, exponent);
}

}  // namespace bayescheck
