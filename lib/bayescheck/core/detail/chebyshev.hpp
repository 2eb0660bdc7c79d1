#pragma once

#include <bayescheck/core/quadrature.hpp>

#include <array>

namespace bayescheck {

/// The 33-point Clenshaw–Curtis rule, with the embedded 17-point rule as its error estimate.
/// Gauss–Kronrod rules cannot see a kink or jump between their last node and the end of the
/// interval. This rule samples the ends, from just inside, so that they may be singular.
namespace clenshaw_curtis {
using Samples = std::array<double, 33>;
Samples sample(const RealFunction& f, double lower, double upper);
Estimate sum(const Samples& samples, double width);
}  // namespace clenshaw_curtis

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
