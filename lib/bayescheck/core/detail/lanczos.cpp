#include <bayescheck/core/detail/lanczos.hpp>

#include <numeric>
#include <utility>
#include <vector>

namespace bayescheck {
namespace {

constexpr std::size_t most_steps = 600;

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  // beside[k] joins k − 1 and k

  // The pivots of λI − T, from the last row up. All are positive if λ is above every eigenvalue.
  [[nodiscard]] Vector pivots(double lambda) const {
    const Index n = std::ssize(diagonal);
    Vector result(n);
    for (Index k = n - 1; k >= 0; --k) {
      result[k] =
          lambda - diagonal[k] - (k + 1 < n ? beside[k + 1] / result[k + 1] * beside[k + 1] : 0);
    }
    return result;
  }

  // By bisection, and just above the true value.
  [[nodiscard]] double largest_eigenvalue() const {
    double low = 0;
    double high = 2 * std::accumulate(diagonal.begin(), diagonal.end(), 0.0);
    while (high - low > epsilon * high) {
      const double middle = std::midpoint(low, high);
      ((pivots(middle).array() > 0).all() ? high : low) = middle;
    }
    return high;
  }
};

}  // namespace

Eigenpair largest_eigenpair(const std::function<Vector(const Vector&)>& apply,
                            const Vector& start) {
  // The basis stays orthogonal until the value has converged, so it is never orthogonalised again.
  std::vector<Vector> basis{start.stableNormalized()};
  Tridiagonal t{.diagonal = {}, .beside = {0}};
  double value = 0;
  for (;;) {
    Vector next = apply(basis.back());
    if (basis.size() > 1) next -= t.beside.back() * basis.end()[-2];
    t.diagonal.push_back(next.dot(basis.back()));
    next -= t.diagonal.back() * basis.back();
    const double previous = std::exchange(value, t.largest_eigenvalue());
    const double residual = next.stableNorm();
    const bool settled = value - previous <= 8 * epsilon * value || residual <= 1e-9 * value;
    if (settled || basis.size() == most_steps) break;
    t.beside.push_back(residual);
    basis.emplace_back(next / residual);
  }

  const Vector pivots = t.pivots(value);
  Vector vector = basis[0];
  double coefficient = 1;
  for (std::size_t k = 1; k < basis.size(); ++k) {
    coefficient *= t.beside[k] / pivots[static_cast<Index>(k)];
    vector += coefficient * basis[k];
  }
  return {.value = value, .vector = vector.stableNormalized()};
}

}  // namespace bayescheck
