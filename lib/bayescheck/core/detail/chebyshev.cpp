#include <bayescheck/core/detail/chebyshev.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace bayescheck {
namespace {

using clenshaw_curtis::Samples;

constexpr int degree = std::tuple_size_v<Samples> - 1;

// The weights on [0, 1] of the rule with n intervals, placed at every (degree/n)-th node
// (Waldvogel, BIT 46, 2006, eq. 2.4).
Samples weights(int n) {
  Samples result{};
  for (int k = 0; k <= n; ++k) {
    double series = 1;
    for (int j = 1; 2 * j <= n; ++j) {
      series -= (2 * j == n ? 1 : 2) * std::cos(2 * std::numbers::pi * j * k / n) / (4 * j * j - 1);
    }
    result.at(k * degree / n) = series / (k == 0 || k == n ? 2 * n : n);
  }
  return result;
}

// The discrete cosine transform from samples at x = −cos(πj/n) to coefficients.
Matrix cosine_transform() {
  const auto share = [](int i) { return i == 0 || i == degree ? 0.5 : 1.0; };
  Matrix transform(degree + 1, degree + 1);
  for (int k = 0; k <= degree; ++k) {
    for (int j = 0; j <= degree; ++j) {
      const long double angle = std::numbers::pi_v<long double> * k * (degree - j) / degree;
      transform(k, j) = 2 * share(k) * share(j) * static_cast<double>(std::cos(angle)) / degree;
    }
  }
  return transform;
}

}  // namespace

Samples clenshaw_curtis::sample(const RealFunction& f, double lower, double upper) {
  static const Samples nodes = [] {
    Samples result{};
    for (int k = 0; k <= degree; ++k) {
      result[k] = square(std::sin(std::numbers::pi * k / degree / 2));
    }
    result.front() = epsilon;
    return result;
  }();
  const double first = std::nextafter(lower, upper);
  const double last = std::nextafter(upper, lower);
  Samples samples{};
  for (int k = 0; 2 * k <= degree; ++k) {
    const double offset = nodes[k] * (upper - lower);
    samples[k] = f(std::max(lower + offset, first));
    samples[degree - k] = f(std::min(upper - offset, last));
  }
  return samples;
}

Estimate clenshaw_curtis::sum(const Samples& samples, double width) {
  static const Samples fine = weights(degree);
  static const Samples coarse = weights(degree / 2);
  const double value = std::inner_product(fine.begin(), fine.end(), samples.begin(), 0.0);
  const double check = std::inner_product(coarse.begin(), coarse.end(), samples.begin(), 0.0);
  return {.value = width * value, .error = width * std::abs(value - check)};
}

Chebyshev::Chebyshev(const Samples& samples) {
  static const Matrix transform = cosine_transform();
  Vector::Map(coefficients_.data(), degree + 1).noalias() =
      transform * Vector::Map(samples.data(), degree + 1);
}

double Chebyshev::operator()(double t) const {
  // Clenshaw's recurrence.
  const double x = 2 * t - 1;
  double next = 0;
  double after_next = 0;
  for (int k = degree; k > 0; --k) {
    after_next = std::exchange(next, coefficients_[k] - after_next + 2 * x * next);
  }
  return coefficients_[0] - after_next + x * next;
}

Chebyshev Chebyshev::reflected() const {
  Chebyshev result = *this;
  for (int k = 1; k <= degree; k += 2) result.coefficients_[k] *= -1;
  return result;
}

Chebyshev Chebyshev::running_mean() const {
  // The integral has the coefficients (cₖ₋₁ − cₖ₊₁)/2k. Clenshaw's recurrence at x = −1 divides it
  // by x + 1, and leaves half of each coefficient of the quotient.
  const auto c = [&](int k) { return k > degree ? 0 : (k == 0 ? 2 : 1) * coefficients_[k]; };
  Chebyshev result;
  double next = 0;
  double after_next = 0;
  for (int k = degree + 1; k > 0; --k) {
    after_next = std::exchange(next, (c(k - 1) - c(k + 1)) / (2 * k) - after_next - 2 * next);
    result.coefficients_[k - 1] = (k == 1 ? 1 : 2) * next;
  }
  return result;
}

double Chebyshev::last_terms() const {
  return Vector::Map(coefficients_.data(), degree + 1).tail(4).lpNorm<1>() / 2;
}

}  // namespace bayescheck
