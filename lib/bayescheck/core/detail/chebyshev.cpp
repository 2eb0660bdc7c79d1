#include <bayescheck/core/detail/chebyshev.hpp>

#include <cmath>
#include <numbers>
#include <utility>

namespace bayescheck {
namespace {

constexpr int degree = std::tuple_size_v<clenshaw_curtis::Samples> - 1;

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

Chebyshev::Chebyshev(const clenshaw_curtis::Samples& samples) {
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
