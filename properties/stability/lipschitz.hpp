#pragma once

// What the claims about W' ≤ C_stab·W share. Their priors have densities, since atoms have no
// Poincaré constant.

#include <bayescheck/measure/mixture.hpp>
#include <bayescheck/stability/bounds.hpp>
#include <bayescheck/stability/distances.hpp>
#include <bayescheck/stability/poincare.hpp>
#include <bayescheck/suite/claim.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {

inline constexpr Tolerance quadrature_error = relative(1e-10) + absolute(1e-12);

/// Φ = a·sin(ω·x + phase), which has K = a‖ω‖ and M = 2a.
struct Wave {
  double a;
  Vector omega;
  double phase = 1;

  double operator()(const Vector& x) const { return a * std::sin(omega.dot(x) + phase); }
  [[nodiscard]] PotentialBounds bounds() const {
    return {.lipschitz = a * omega.norm(), .oscillation = 2 * a};
  }
};

inline Wave draw_wave() {
  return {draw("a", gen::log_uniform(1e-3, 1)), scalar(draw("ω", gen::log_uniform(0.1, 3))),
          draw("phase", gen::real(-3.2, 3.2))};
}

/// A wave in the plane. If it is steep across the first axis, a prior on that axis that moves
/// sideways by h meets other weights. The steepness is at most 3/h, so that quadrature can follow.
inline Wave draw_plane_wave(double h) {
  Wave wave = draw_wave();
  const double across = draw("ω across", gen::log_uniform(0.1, 30));
  wave.omega = Vector{{wave.omega[0], std::min(across, 3 / h)}};
  return wave;
}

/// Bumps at ±1, to be cut off at ±2. If the likelihood changes their weights, mass must cross the
/// valley between them.
inline Mixture draw_bumps() {
  return {draw("weights", gen::probabilities(2, gen::real(0.2, 1))), Vector{{-1, 1}},
          draw("sds", gen::vector(2, gen::real(0.25, 0.75)))};
}

inline Density cut_off(const Mixture& bumps) {
  return bumps.density(-2, 2);
}

inline Mixture draw_nearby(Mixture mixture) {
  const double h = draw("h", gen::log_uniform(1e-3, 0.1));
  const auto change = gen::vector(mixture.means.size(), gen::real(-1, 1));
  mixture.means += h * draw("shifts/h", change);
  mixture.sds += h * draw("stretches/h", change).cwiseProduct(mixture.sds);
  return mixture;
}

/// The theorem. An almost flat likelihood attains its first term, so the search climbs the other.
inline void expect_lipschitz_bound(const Label& label, const Distances& w,
                                   const PotentialBounds& potential, double poincare, double p) {
  const auto [k, m] = potential;
  expect_at_most(label, w.posterior,
                 std::exp(log_stability_constant(potential, poincare, p)) * w.prior,
                 quadrature_error,
                 {{"γ_p·K·C·e^M", centering_constant(p) * k * poincare * std::exp(m) * w.prior}});
}

/// The same at p = 2, with the priors' own Poincaré constants.
inline Distances expect_lipschitz_bound(const Label& label, const Perturbation<LineMeasure>& priors,
                                        const PotentialBounds& potential) {
  const Distances w = distances(priors, 2);
  const double poincare = std::max(poincare_constant(priors.mu), poincare_constant(priors.nu));
  expect_lipschitz_bound(label, w, potential, poincare, 2);
  return w;
}

/// For priors on ℝ. The posteriors are too near to tell apart, so their difference is drawn.
inline Plot picture_of(const std::string& title, const Perturbation<LineMeasure>& priors) {
  const Density mu = priors.mu.latent();
  const Density nu = priors.nu.latent();
  const Density rho_mu = bayes_update(mu, priors.potential).posterior.latent();
  const Density rho_nu = bayes_update(nu, priors.potential).posterior.latent();
  const double distance = wasserstein(mu, nu, 2);
  const auto movement = [&](const Density& from, const Density& to) {
    return trace(
        [&](double x) {
          return (to.quantile(std::clamp(from.cdf(x), 1e-9, 1 - 1e-9)) - x) / distance;
        },
        from.quantile(1e-3), from.upper_quantile(1e-3));
  };
  const auto on_mu = [&](const RealFunction& f) {
    return trace(f, mu.quantile(1e-3), mu.upper_quantile(1e-3));
  };
  Plot plot{.title = title,
            .x = {"x", Scale::linear},
            .y = {"distance moved, over W", Scale::linear},
            .series = {{"posterior mass", movement(rho_mu, rho_nu), Style::line},
                       {"prior mass", movement(mu, nu), Style::dashed}}};
  const auto height = [](const Point& point) { return std::abs(point.y); };
  const double top = height(std::ranges::max(plot.series[0].points, {}, height));
  const Curve density = on_mu([&](double x) { return mu.pdf(x); });
  const double peak = std::ranges::max(density, {}, &Point::y).y;
  plot.series.push_back({"the prior's shape",
                         transform(density, [=](double /*x*/, double y) { return top * y / peak; }),
                         Style::faint});
  return plot;
}

}  // namespace bayescheck
