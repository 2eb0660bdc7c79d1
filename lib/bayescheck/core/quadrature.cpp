#include <bayescheck/core/detail/chebyshev.hpp>
#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/quadrature.hpp>
#include <bayescheck/core/text.hpp>

#include <boost/math/tools/toms748_solve.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace bayescheck {
namespace {

struct Piece {
  double lower, upper;
  Estimate integral;
  double magnitude;  // ∫|f|

  bool operator<(const Piece& other) const { return integral.error < other.integral.error; }
};

Piece integrate_piece(const RealFunction& f, double lower, double upper) {
  auto samples = clenshaw_curtis::sample(f, lower, upper);
  Estimate integral = clenshaw_curtis::sum(samples, upper - lower);
  // At a kink the two rules can agree by chance, but several Chebyshev terms do not vanish at once.
  // With the factor 2, the error for |x − c| is at most 3/4 of this estimate, wherever c lies.
  integral.error += 2 * (upper - lower) * Chebyshev(samples).last_terms();
  if (!std::isfinite(integral.value)) {
    Require("integrate")
        .fail(fmt::format("the integrand must be finite, but its integral over [{}, {}] is {}",
                          to_text(lower), to_text(upper), to_text(integral.value)));
  }
  for (double& sample : samples) sample = std::abs(sample);
  return {lower, upper, integral, clenshaw_curtis::sum(samples, upper - lower).value};
}

}  // namespace

Estimate integrate(const RealFunction& f, std::vector<double> knots,
                   const QuadratureOptions& options) {
  const Require require("integrate");
  require.at_least("the number of knots", static_cast<double>(knots.size()), 2);
  require.finite("knots", Vector::Map(knots.data(), std::ssize(knots)));
  std::ranges::sort(knots);

  std::vector<Piece> pieces;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    if (knots[i - 1] < knots[i]) pieces.push_back(integrate_piece(f, knots[i - 1], knots[i]));
  }
  for (int bisections = 0;; ++bisections) {
    // Summed afresh: a running total would keep the rounding of the first, large errors.
    long double value = 0;
    double error = 0;
    double magnitude = 0;
    for (const Piece& piece : pieces) {
      value += piece.integral.value;
      error += piece.integral.error;
      magnitude += piece.magnitude;
    }
    const Estimate total{.value = static_cast<double>(value), .error = error};
    if (error <= std::max(options.relative_tolerance * magnitude, options.absolute_tolerance)) {
      return total;
    }
    const auto worst = std::max_element(pieces.begin(), pieces.end());
    const double lower = worst->lower;
    const double upper = worst->upper;
    if (bisections >= options.most_bisections) {
      throw std::runtime_error(fmt::format(
          "integrate: the integral {} still has the error {} after {} bisections, most near {}",
          to_text(total.value), to_text(error, 3), bisections, to_text(lower, 6)));
    }
    *worst = integrate_piece(f, lower, std::midpoint(lower, upper));
    pieces.push_back(integrate_piece(f, std::midpoint(lower, upper), upper));
  }
}

double find_root(const RealFunction& f, double lower, double upper) {
  const double at_lower = f(lower);
  if (at_lower >= 0) return lower;
  const double at_upper = f(upper);
  if (at_upper <= 0) return upper;
  const double resolution = epsilon * std::max(std::abs(lower), std::abs(upper));
  std::uintmax_t most_steps = 200;
  const auto [left, right] = boost::math::tools::toms748_solve(
      std::cref(f), lower, upper, at_lower, at_upper,
      [&](double a, double b) { return b - a <= resolution; }, most_steps);
  return std::midpoint(left, right);
}

}  // namespace bayescheck
