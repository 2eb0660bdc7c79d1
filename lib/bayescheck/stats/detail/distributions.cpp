#include <bayescheck/stats/detail/distributions.hpp>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/owens_t.hpp>

#include <cmath>

namespace bayescheck {
namespace {

// The least count in [0, trials] from which `holds` is true. It must hold at `trials`.
template <typename Predicate>
double first_count(double trials, Predicate holds) {
  double low = 0;
  double high = trials;
  while (low < high) {
    const double middle = std::floor((low + high) / 2);
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace

double chi_squared_cdf(double degrees, double x) {
  return std::isinf(x) ? 1 : cdf(boost::math::chi_squared(degrees), x);
}

double fisher_cdf(double degrees, double x) {
  return boost::math::ibeta(degrees / 2, degrees / 2, x / (1 + x));
}

double owens_t(double h, double a) {
  return boost::math::owens_t(h, a);
}

double normal_upper_quantile(double tail) {
  return quantile(complement(boost::math::normal(), tail));
}

double student_upper_quantile(double degrees, double tail) {
  return quantile(complement(boost::math::students_t(degrees), tail));
}

Interval chi_squared_interval(double degrees, double tail) {
  const boost::math::chi_squared law(degrees);
  return {.lowest = quantile(law, tail), .highest = quantile(complement(law, tail))};
}

Interval binomial_interval(double trials, double probability, double tail) {
  // Boost's own quantiles round outwards, which would give away power.
  const boost::math::binomial law(trials, probability);
  return {
      .lowest = first_count(trials, [&](double k) { return cdf(law, k) > tail; }),
      .highest = first_count(trials, [&](double k) { return cdf(complement(law, k)) <= tail; })};
}

Interval binomial_rates_reaching(double trials, const Interval& counts, double tail) {
  return {.lowest = boost::math::binomial::find_lower_bound_on_p(trials, counts.lowest, tail),
          .highest = boost::math::binomial::find_upper_bound_on_p(trials, counts.highest, tail)};
}

}  // namespace bayescheck
