#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/lanczos.hpp>
#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/stability/detail/flux.hpp>
#include <bayescheck/stability/poincare.hpp>

#include <cmath>

namespace bayescheck {
namespace {

// An exponential tail needs as long to fall from 1e-120 to 1e-240 as it did to reach 1e-120.
bool has_heavy_tail(const Density& density, double (Density::*quantile)(double) const) {
  const auto at = [&](double mass) { return (density.*quantile)(mass); };
  return std::abs(at(1e-240) - at(1e-120)) > 1.05 * std::abs(at(1e-120) - at(0.5));
}

}  // namespace

double poincare_constant(const LineMeasure& measure) {
  const Density& latent = measure.latent();
  const FluxOperator flux(latent);
  if (!flux.connected() || has_heavy_tail(latent, &Density::quantile) ||
      has_heavy_tail(latent, &Density::upper_quantile)) {
    return infinity;
  }
  // The adjoint of J takes f' to Ef − f, so C is its norm. The extremal f is monotone.
  const auto normal = [&](const Vector& slope) { return flux.apply(flux.apply_adjoint(slope)); };
  return measure.direction().hypotNorm() *
         std::sqrt(largest_eigenpair(normal, flux.root_masses()).value);
}

double poincare_constant(const Gaussian& measure) {
  const Vector sds = thin_svd(measure.factor()).values;
  return sds.size() == 0 ? 0 : sds[0];
}

double uniform_poincare_bound(double width) {
  Require("uniform_poincare_bound").positive("width", width);
  return width / 2;
}

}  // namespace bayescheck
