#pragma once

#include <bayescheck/core/quadrature.hpp>

namespace bayescheck {

/// The polynomial Σ cₖ·Tₖ(2t − 1) of degree 32 on [0, 1].
class Chebyshev {
 public:
  Chebyshev() = default;

  /// Through the samples of the Clenshaw–Curtis rule.
  explicit Chebyshev(const clenshaw_curtis::Samples& samples);

  double operator()(double t) const;

  /// t ↦ f(1 − t).
  [[nodiscard]] Chebyshev reflected() const;

  /// t ↦ (1/t)·∫₀ᵗf. Unlike the integral itself, it keeps its relative accuracy as t → 0.
  [[nodiscard]] Chebyshev running_mean() const;

  /// The size of the last terms, which estimates the error of the interpolation.
  [[nodiscard]] double last_terms() const;

 private:
  clenshaw_curtis::Samples coefficients_{};
};

}  // namespace bayescheck
