#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/models/function_space.hpp>

#include <cmath>

namespace bayescheck {

Gaussian halving_spectrum(Index modes) {
  Require("halving_spectrum").between("modes", static_cast<double>(modes), 1, 1074);
  const auto variance = [](Index j) { return std::ldexp(0.5, -static_cast<int>(j)); };
  return Gaussian::from_spectrum(Vector::Zero(modes), Vector::NullaryExpr(modes, variance));
}

double flow_statistic(const Gaussian& prior, const Vector& u, const Vector& v) {
  return (prior.whiten(v).squaredNorm() - prior.whiten(u).squaredNorm()) /
         static_cast<double>(u.size());
}

Vector flow_weights(const Metropolis& one_mode) {
  // With v = a·u + b·ξ, the form v² − u² in (u, ξ) has the trace a² + b² − 1 and the determinant
  // −b².
  const Gaussian v = one_mode.proposal(scalar(1));
  const double half_trace = (square(v.mean()[0]) + v.variances()[0] - 1) / 2;
  const double root = std::sqrt(square(half_trace) + v.variances()[0]);
  return Vector{{half_trace + root, half_trace - root}};
}

Density mean_square_law(double degrees) {
  Require("mean_square_law").positive("degrees", degrees);
  return {[=](double s) { return degrees / 2 * (std::log(s) - (s - 1)) - std::log(s); },
          {0, 1, infinity}};
}

}  // namespace bayescheck
