// The bounds that need no Poincaré constant, on random discrete priors.

#include "properties/common.hpp"
#include <bayescheck/check/oracles/certificate.hpp>
#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/models/sharpness.hpp>
#include <bayescheck/stability/bounds.hpp>
#include <bayescheck/stability/coupling.hpp>
#include <bayescheck/stability/oscillation.hpp>
#include <bayescheck/suite/claim.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

// L = 1 − H·min(‖x − c‖, 1)^β has B = 1, and is H-Hölder with the exponent β.
struct Problem {
  Perturbation<DiscreteMeasure> priors;
  double holder;
  double beta;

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

Problem make_problem(const DiscreteMeasure& mu, const DiscreteMeasure& nu, const Vector& c,
                     double holder, double beta) {
  const auto phi = [=](const Vector& x) {
    return -std::log1p(-holder * std::pow(std::min((x - c).norm(), 1.0), beta));
  };
  return {{mu, nu, phi}, holder, beta};
}

// ν is either unrelated to μ or a displacement of it, and L runs from almost flat to steep.
Problem draw_problem(double beta = 1) {
  const Index d = draw("dimension", gen::integer(1, 2));
  const auto mu = draw("μ", gen::measure(d, 6));
  const auto displaced = [&] {
    const double h = draw("h", gen::log_uniform(1e-3, 1));
    const Matrix v = draw("v", gen::matrix(d, mu.size(), gen::real(-1, 1)));
    return DiscreteMeasure(mu.points() + h * v, mu.given_weights());
  };
  const auto nu =
      draw("unrelated", gen::integer(0, 1)) == 1 ? draw("ν", gen::measure(d, 6)) : displaced();
  const Vector c = draw("c", gen::vector(d, gen::real(-2, 2)));
  return make_problem(mu, nu, c, 1 - draw("min L", gen::real(0.01, 1)), beta);
}

// A case in which each bound is almost attained, so that no smaller one could hold.
Problem flat_problem() {
  return make_problem(DiscreteMeasure(Matrix{{0, 1}}), DiscreteMeasure(Matrix{{0.5, 1.5}}),
                      scalar(0), 1e-6, 1);
}

// A few roundings of a weight may cross the whole support, whose diameter is below 9.
Tolerance rounding(double p) {
  return absolute(9 * std::pow(16 * epsilon, 1 / p));
}

void expect_tight(double observed, double bound) {
  expect_close("observed/bound under an almost flat likelihood", observed / bound, 1,
               absolute(0.01));
}

PROPERTY(Stability, Continuity,
         .statement = "Under a bounded continuous likelihood, ever finer quantisations of a prior "
                      "have posteriors that converge to its posterior.",
         .source = "Cao, arXiv:2609.07197, §2.2") {
  const Potential phi = [](const Vector& x) { return std::sin(5 * x[0]); };
  const auto distance_after = [&](const Density& prior, double p) {
    return [&, p, exact = bayes_update(prior, phi).posterior](double atoms) {
      const auto quantized = bayes_update(quantize(prior, std::lround(atoms)), phi).posterior;
      return wasserstein(quantized, exact.latent(), p);
    };
  };
  const Density uniform = Density::uniform(0, 1);
  const Density normal = Density::normal(0, 1);
  Plot plot{.title = "Posteriors of quantised priors",
            .x = {"atoms n"},
            .y = {"posterior distance W'"},
            .series = {}};
  for (const double p : each("p", {1, 2, 3})) {
    // Equal cells of width 1/n are at the distance (p + 1)^(−1/p)/2n from their midpoints.
    const double cells = std::pow(p + 1, -1 / p) / 2;
    expect_close("prior distance at n = 10", wasserstein(quantize(uniform, 10), uniform, p),
                 cells / 10, relative(1e-12));
    const Curve flat = tabulate({20, 200, 2000, 20'000}, distance_after(uniform, p));
    expect_slope("slope for a uniform prior", flat, -1);

    const Curve bell = tabulate({10, 100, 1000}, distance_after(normal, p));
    expect_below("Gaussian prior: W' against half that for a tenth of the atoms", bell[1].y,
                 bell[0].y / 2);
    expect_below("Gaussian prior: W' against half that for a tenth of the atoms", bell[2].y,
                 bell[1].y / 2);
    plot.series.push_back({"Gaussian, p = " + to_text(p), bell, Style::line});
    if (p == 2) plot.series.push_back({"uniform, p = 2", flat, Style::dashed});
  }
  record(plot);
}

PROPERTY(Stability, BoundedMetric,
         .statement =
             "If no two points are further apart than D and the likelihood is H-Lipschitz, the "
             "posterior follows the prior linearly in W₁: W'₁ ≤ (B + DH)·W₁/max(Z_μ, Z_ν).",
         .source = "Cao, arXiv:2609.07197, §2.2", .golden = {"bound_bounded_metric.json"}) {
  const auto observed_and_bound = [](const Problem& problem, double diameter) {
    const auto& [mu, nu, phi] = problem.priors;
    const TransportOptions metric{.p = 1, .longest = diameter};
    const BoundedMetric given{.peak = 1,
                              .lipschitz = problem.holder / std::min(diameter, 1.0),
                              .diameter = diameter,
                              .larger_evidence = problem.evidence_range().second};
    return std::pair(
        optimal_transport(problem.posterior(mu), problem.posterior(nu), metric).distance,
        bounded_metric_bound(given, optimal_transport(mu, nu, metric).distance));
  };
  for_all(500, [&] {
    const Problem problem = draw_problem();
    const auto [observed, bound] =
        observed_and_bound(problem, draw("D", gen::log_uniform(0.1, 10)));
    expect_at_most("W'", observed, bound, rounding(1) + relative(transport_gap));
  });
  record_largest_ratio("W'");
  std::apply(expect_tight, observed_and_bound(flat_problem(), 1));
  for (const GoldenRow& row : golden_rows("bound_bounded_metric.json")) {
    expect_golden("bound", row,
                  bounded_metric_bound({row["B"], row["H"], row["D"], row["Z"]}, row["W"]));
  }
}

PROPERTY(Stability, MixedMetrics,
         .statement = "For an H-Lipschitz likelihood and priors with E‖x‖² ≤ m², the prior "
                      "distance W₂ bounds the weaker posterior distance: W'₁ ≤ (B/ζ + "
                      "√2·m·(H/ζ)·(1 + B/ζ))·W₂. No multiple of W₁ does.",
         .source = "Cao, arXiv:2609.07197, §1.2", .golden = {"bound_mixed_metrics.json"}) {
  const auto observed_and_bound = [](const Problem& problem) {
    const MixedMetrics given{.peak = 1,
                             .evidence = problem.evidence_range().first,
                             .lipschitz = problem.holder,
                             .moment = std::sqrt(problem.larger_tail(2))};
    return std::pair(distances(problem.priors, 1).posterior,
                     mixed_metric_bound(given, distances(problem.priors, 2).prior));
  };
  for_all(500, [&] {
    const auto [observed, bound] = observed_and_bound(draw_problem());
    expect_at_most("W'₁", observed, bound, rounding(1) + relative(transport_gap));
  });
  record_largest_ratio("W'₁");
  std::apply(expect_tight, observed_and_bound(flat_problem()));
  for (const GoldenRow& row : golden_rows("bound_mixed_metrics.json")) {
    expect_golden("bound", row,
                  mixed_metric_bound({row["B"], row["zeta"], row["H"], row["m"]}, row["W"]));
  }

  // A light atom moves far out, while the second moments stay bounded.
  const auto ratios = [](double order) {
    return tabulate(powers_of_ten(3, 6), [=](double n) {
      return distances(tail_family(n, 2), 1).posterior / distances(tail_family(n, 2), order).prior;
    });
  };
  expect_close("W'₁/W₂ at n = 1e6", ratios(2).back().y, 0.5, relative(2e-6));
  expect_slope("slope of W'₁/W₁ against n", ratios(1), 1, Limit::infinity);
  record("tail_ratio", "W'₁/W₂ for the furthest atom", ratios(2).back().y, 4);
}

PROPERTY(
    Stability, CouplingEstimate,
    .statement =
        "An optimal plan between two priors gives a coupling of their posteriors: keep the mass "
        "that both updates leave on each pair, and pair the rest independently. Its cost lies "
        "between the posterior distance and the estimate that all the theorems start from.",
    .source = "Cao, arXiv:2609.07197, §3.1 and Appendix A", .golden = {"bound_coupling.json"}) {
  const auto cost_and_estimate = [](const Problem& problem, double p, const Vector& centre) {
    const auto& [mu, nu, phi] = problem.priors;
    const Transport optimal = optimal_transport(mu, nu, {.p = p});
    const PosteriorCoupling coupling = couple_posteriors(optimal.plan, problem.priors);
    const Plan plan = coupling.plan();
    const double cost = plan_distance(plan, mu, nu, p);
    expect_at_most("error of the marginals",
                   marginal_error(plan, problem.posterior(mu), problem.posterior(nu)),
                   64 * epsilon);
    expect_at_most("W' against the cost", distances(problem.priors, p).posterior, cost,
                   rounding(p));
    return std::pair(cost, coupling_estimate(coupling, mu, nu, optimal.distance, p, centre));
  };
  for_all(500, [&] {
    const Problem problem = draw_problem();
    const double p = draw("p", gen::real(1, 3));
    const Vector centre =
        draw("centre", gen::vector(problem.priors.mu.dimension(), gen::real(-2, 2)));
    const auto [cost, estimate] = cost_and_estimate(problem, p, centre);
    expect_at_most("the cost against the estimate", cost, estimate, rounding(p));
  });
  record_largest_ratio("the cost against the estimate");

  for (const GoldenRow& row : golden_rows("bound_coupling.json")) {
    const DiscreteMeasure mu(Matrix{{0, 1}});
    const DiscreteMeasure nu(Matrix{{row["h"], 1}});
    const auto [cost, estimate] =
        cost_and_estimate(make_problem(mu, nu, scalar(0), row["H"], 1), row["p"], scalar(row["c"]));
    expect_golden("cost", row, cost);
    expect_golden("estimate", row, estimate);
  }
  std::apply(expect_tight, cost_and_estimate(flat_problem(), 2, scalar(0)));
}

PROPERTY(Stability, UniformModulus,
         .statement =
             "The posterior depends on the prior uniformly continuously. If the likelihood changes "
             "by at most ω over a step δ within the radius R, and the priors' p-th moments beyond "
             "R are at most τ, then ζ·W'ᵖ ≤ B·Wᵖ + 2ᵖ·(Rᵖ·ω + B·Rᵖ·(W/δ)ᵖ + 3B·τ).",
         .source = "Cao, arXiv:2609.07197, §3.2", .golden = {"bound_uniform.json"}) {
  const auto observed_and_bound = [](const Problem& problem, double p, double radius, double step) {
    const Distances w = distances(problem.priors, p);
    const UniformModulus given{
        .p = p,
        .peak = 1,
        .evidence = problem.evidence_range().first,
        .radius = radius,
        .step = step,
        .modulus = problem.holder * std::pow(std::min(step, 1.0), problem.beta),
        .tail = problem.larger_tail(p, radius)};
    return std::pair(w.posterior, uniform_bound(given, w.prior));
  };
  for_all(500, [&] {
    const Problem problem = draw_problem(draw("β", gen::real(0.1, 1)));
    const double p = draw("p", gen::real(1, 3));
    const double radius = draw("R", gen::log_uniform(0.1, 5));
    const auto [observed, bound] =
        observed_and_bound(problem, p, radius, draw("δ", gen::log_uniform(1e-3, 1e3)));
    expect_at_most("W'", observed, bound, rounding(p));
  });
  record_largest_ratio("W'");
  std::apply(expect_tight, observed_and_bound(flat_problem(), 2, 2, 1e3));
  for (const GoldenRow& row : golden_rows("bound_uniform.json")) {
    const UniformModulus given{row["p"],     row["B"],     row["zeta"], row["R"],
                               row["delta"], row["omega"], row["tau"]};
    expect_golden("bound", row, uniform_bound(given, row["W"]));
  }
}

PROPERTY(Stability, HolderBound,
         .statement = "If the likelihood is β-Hölder with the constant H, and the priors have "
                      "(E‖x‖^q)^(1/q) ≤ m for a q > p, then W'ᵖ ≤ (B/ζ)·Wᵖ + "
                      "(2m)ᵖ·(B^(1−θ)·(H·W^β)^θ/ζ + B·H·W^β/ζ²), with θ = min(1, p·(1 − p/q)/β).",
         .source = "Cao, arXiv:2609.07197, §4", .golden = {"bound_holder.json"}) {
  const auto observed_and_bound = [](const Problem& problem, double p, double q) {
    const Distances w = distances(problem.priors, p);
    const HolderModulus given{.p = p,
                              .peak = 1,
                              .evidence = problem.evidence_range().first,
                              .holder = problem.holder,
                              .beta = problem.beta,
                              .q = q,
                              .moment = std::pow(problem.larger_tail(q), 1 / q)};
    return std::pair(w.posterior, holder_bound(given, w.prior));
  };
  for_all(500, [&] {
    const Problem problem = draw_problem(draw("β", gen::real(0.1, 1)));
    const double p = draw("p", gen::real(1, 3));
    const auto [observed, bound] =
        observed_and_bound(problem, p, p + draw("q − p", gen::log_uniform(0.1, 10)));
    expect_at_most("W'", observed, bound, rounding(p));
  });
  record_largest_ratio("W'");
  std::apply(expect_tight, observed_and_bound(flat_problem(), 2, 4));
  for (const GoldenRow& row : golden_rows("bound_holder.json")) {
    const HolderModulus given{row["p"],    row["B"], row["zeta"], row["H"],
                              row["beta"], row["q"], row["m"]};
    expect_golden("bound", row, holder_bound(given, row["W"]));
  }
}

PROPERTY(Stability, Centering,
         .statement = "Centring a function f raises its norm in Lᵖ by at most the factor γ_p = "
                      "2^(|1 − 2/p|). That is attained at p = 2 and approached at p = 1; at six "
                      "other p the worst f stays below it.",
         .source = "Cao, arXiv:2609.07197, Appendix B",
         .golden = {"bound_centering.json", "centering_worst.json"}) {
  const auto centred_norm = [](const DiscreteMeasure& f, double p) {
    const double mean = moments(f, coordinate).mean;
    return wasserstein(f, DiscreteMeasure(scalar(mean)), p);
  };
  const auto norm = [](const DiscreteMeasure& f, double p) {
    return std::pow(tail_moment(f, p), 1 / p);
  };
  for_all(1000, [&] {
    const double p = draw("p", gen::real(1, 8));
    const auto f =
        draw("the law of f", gen::measure(1, 4, gen::real(-2, 2), gen::log_uniform(1e-4, 1)));
    expect_at_most("‖f − Ef‖_p", centred_norm(f, p), centering_constant(p) * norm(f, p),
                   relative(1e-14));
  });
  record_largest_ratio("‖f − Ef‖_p");

  const DiscreteMeasure signs(Matrix{{-1, 1}});
  const auto spike = DiscreteMeasure::on_line(Vector{{0, 1}}, Vector{{1, 1e-6}});
  expect_close("attained at p = 2", centred_norm(signs, 2), centering_constant(2), relative(1e-15));
  expect_close("approached at p = 1", centred_norm(spike, 1) / norm(spike, 1),
               centering_constant(1), relative(2e-6));
  for (const GoldenRow& row : golden_rows("bound_centering.json")) {
    expect_golden("constant", row, centering_constant(row["p"]));
  }

  // The worst f has two values, with the masses t and 1 − t.
  for (const GoldenRow& row : golden_rows("centering_worst.json")) {
    const double p = row["p"];
    const Vector masses{{row["t"], 1 - row["t"]}};
    const Vector values = masses.array().pow(1 / (1 - p)) * Eigen::Array2d(1, -1);
    const auto worst = DiscreteMeasure::on_line(values, masses);
    const double growth = expect_golden("growth", row, centred_norm(worst, p) / norm(worst, p));
    expect_below("the worst growth at p ≠ 2, against γ_p", growth, centering_constant(p));
    for_all(200, [&] {
      const auto f = draw("the law of f", gen::measure(1, 4));
      expect_at_most("any other f against the worst", centred_norm(f, p), growth * norm(f, p),
                     relative(1e-12));
    });
  }
}

PROPERTY(Stability, OscillationBoundsTheUpdate,
         .statement = "If the potential varies by at most M on a prior's support, the Bayes update "
                      "multiplies each weight by a factor between e^(−M) and e^M.",
         .source = "Cao, arXiv:2609.07197, §5.2") {
  const auto largest_and_bound = [](const DiscreteMeasure& prior, const Potential& phi) {
    const Vector factors =
        bayes_update(prior, phi).posterior.weights().array() / prior.weights().array();
    return std::pair(factors(prior.support()).array().log().abs().maxCoeff(),
                     oscillation(prior, phi));
  };
  for_all(500, [&] {
    const Problem problem = draw_problem();
    const auto [observed, bound] = largest_and_bound(problem.priors.mu, problem.priors.potential);
    expect_at_most("|log(L/Z)|", observed, bound, absolute(1e-14));
  });
  for (const double slope : each("the slope of Φ", {-3, 3})) {
    const auto [observed, bound] =
        largest_and_bound(light_atom(1e-9, 1), [=](const Vector& x) { return slope * x[0]; });
    expect_close("approached by a light atom", observed, bound, relative(1e-7));
  }
}

PROPERTY(Stability, QuantityOfInterest,
         .statement = "For p ≥ 2, the posterior distance bounds the errors in the mean and sd of "
                      "any Lipschitz quantity Q: (Δmean)² + (Δsd)² ≤ Lip(Q)²·W'².",
         .source = "Cao, arXiv:2609.07197, §1") {
  const auto observed_and_bound = [](const Problem& problem, double slope, double ripple,
                                     double p) {
    const auto quantity = [=](const Vector& x) {
      return slope * x[0] + ripple * std::sin(x.norm());
    };
    const Moments before = moments(problem.posterior(problem.priors.mu), quantity);
    const Moments after = moments(problem.posterior(problem.priors.nu), quantity);
    return std::pair(std::hypot(after.mean - before.mean, after.sd - before.sd),
                     (slope + ripple) * distances(problem.priors, p).posterior);
  };
  for_all(500, [&] {
    const Problem problem = draw_problem();
    const double slope = draw("a in Q = a·x₁ + b·sin‖x‖", gen::real(0, 1));
    const double ripple = draw("b", gen::real(0, 1));
    const auto [observed, bound] =
        observed_and_bound(problem, slope, ripple, draw("p", gen::real(2, 3)));
    expect_at_most("√(Δmean² + Δsd²)", observed, bound, rounding(2));
  });
  record_largest_ratio("√(Δmean² + Δsd²)");

  const Problem stretch = make_problem(DiscreteMeasure(Matrix{{0, 1}}),
                                       DiscreteMeasure(Matrix{{0, 3}}), scalar(0), 0, 1);
  const auto [observed, bound] = observed_and_bound(stretch, 1, 0, 2);
  expect_close("attained by a linear Q and a stretched prior", observed, bound, relative(1e-14));
}

}  // namespace
}  // namespace bayescheck
