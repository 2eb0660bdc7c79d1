#pragma once

// Random discrete priors and their likelihood, for the bounds that need no Poincaré constant.

#include <bayescheck/measure/moments.hpp>
#include <bayescheck/models/peak.hpp>
#include <bayescheck/stability/distances.hpp>
#include <bayescheck/suite/claim.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {

/// Its likelihood has B = 1.
struct AtomicProblem {
  AtomicProblem(const DiscreteMeasure& mu, const DiscreteMeasure& nu, const Peak& peak)
      : priors{mu, nu, peak.potential()}, peak(peak) {}

  Perturbation<DiscreteMeasure> priors;
  Peak peak;

  [[nodiscard]] DiscreteMeasure posterior(const DiscreteMeasure& prior) const {
    return bayes_update(prior, priors.potential).posterior;
  }
  [[nodiscard]] std::pair<double, double> evidence_range() const {
    return std::minmax({std::exp(bayes_update(priors.mu, priors.potential).log_evidence),
                        std::exp(bayes_update(priors.nu, priors.potential).log_evidence)});
  }
  [[nodiscard]] double larger_tail(double p, double radius = 0) const {
    return std::max(tail_moment(priors.mu, p, radius), tail_moment(priors.nu, p, radius));
  }
};

/// ν is unrelated to μ, or has its atoms moved or reweighted.
inline std::pair<DiscreteMeasure, DiscreteMeasure> draw_clouds() {
  const Index d = draw("dimension", gen::integer(1, 2));
  const auto weight = rc::gen::oneOf(gen::real(0, 1), gen::log_uniform(1e-6, 1));
  const auto measure = gen::measure(d, 6, gen::real(-2, 2), weight);
  const DiscreteMeasure mu = draw("μ", measure);
  const Index kind = draw("ν is moved (0), reweighted (1) or unrelated (2)", gen::integer(0, 2));
  if (kind == 2) return {mu, draw("ν", measure)};
  const double h = draw("h", gen::log_uniform(1e-4, 1));
  const Matrix v = h * draw("v", gen::matrix(kind == 0 ? d : 1, mu.size(), gen::real(-1, 1)));
  if (kind == 0) return {mu, DiscreteMeasure(mu.points() + v, mu.given_weights())};
  return {mu, DiscreteMeasure(mu.points(), mu.weights().array() * v.transpose().array().exp())};
}

/// The likelihood runs from almost flat to steep, and changes near an atom. Half of the priors are
/// clouds. The others are what the later terms of each bound are for: one atom, which may be light,
/// slides down the peak, so that mass must travel to or from the other.
inline AtomicProblem draw_problem(double beta = 1) {
  const double radius = draw("L's radius", gen::log_uniform(1e-4, 2));
  const double depth = 1 - draw("min L", gen::real(0.01, 1));
  if (draw("the priors are clouds", gen::integer(0, 1)) == 1) {
    const auto [mu, nu] = draw_clouds();
    const Vector offset =
        draw("(L's centre − first atom)/radius", gen::vector(mu.dimension(), gen::real(-2, 2)));
    return {mu, nu, {mu.points().col(0) + radius * offset, depth, radius, beta}};
  }
  const double x = draw("the atom on the peak", gen::real(0, 2));
  const double other =
      draw("the other is at 0", gen::integer(0, 1)) == 1 ? 0 : draw("the other", gen::real(-2, 2));
  const double odds =
      draw("their odds", rc::gen::oneOf(gen::log_uniform(1e-6, 1), gen::real(0, 2)));
  const double slide = radius * draw("its slide/radius", gen::real(-1, 1));
  return {DiscreteMeasure::on_line(Vector{{x, other}}, Vector{{odds, 1}}),
          DiscreteMeasure::on_line(Vector{{x + slide, other}}, Vector{{odds, 1}}),
          {scalar(x), depth, radius, beta}};
}

/// A few roundings of a weight may cross the whole support, whose diameter is below 9. This is what
/// they add to W'ᵖ.
inline double rounding_cost(double p) {
  return std::pow(9, p) * 16 * epsilon;
}

inline Tolerance rounding(double p) {
  return absolute(std::pow(rounding_cost(p), 1 / p));
}

}  // namespace bayescheck
