// The bounds that need no Poincaré constant, on random discrete priors.

#include "properties/stability/atoms.hpp"
#include <bayescheck/check/oracles/certificate.hpp>
#include <bayescheck/models/sharpness.hpp>
#include <bayescheck/stability/bounds.hpp>
#include <bayescheck/stability/coupling.hpp>

#include <numbers>

namespace bayescheck {
namespace {

// The terms add up in the p-th power.
void expect_bound(const Label& label, double observed, double bound, double p,
                  const std::vector<Term>& terms) {
  expect_at_most(label, std::pow(observed, p), std::pow(bound, p),
                 absolute(rounding_cost(p)) + relative(p * transport_gap), terms);
}

PROPERTY(Stability, BoundedMetric,
         .statement =
             "If no two points are further apart than D and the likelihood is H-Lipschitz, the "
             "posterior follows the prior linearly in W₁: W'₁ ≤ (B + DH)·W₁/max(Z_μ, Z_ν).",
         .source = "Cao, arXiv:2609.07197, §2.2", .golden = {"bound_bounded_metric.json"}) {
  for_all(500, [] {
    const AtomicProblem problem = draw_problem();
    const auto& [mu, nu, phi] = problem.priors;
    const double d = draw("D", gen::log_uniform(0.1, 10));
    const TransportOptions metric{.p = 1, .longest = d};
    const double h = std::max(problem.peak.holder_constant(1), problem.peak.depth / d);
    const double z = problem.evidence_range().second;
    const double w = optimal_transport(mu, nu, metric).distance;
    expect_bound(
        "W'₁", optimal_transport(problem.posterior(mu), problem.posterior(nu), metric).distance,
        bounded_metric_bound({.peak = 1, .lipschitz = h, .diameter = d, .larger_evidence = z}, w),
        1, {{"B", w / z}, {"DH", d * h * w / z}});
  });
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
  for_all(500, [] {
    const AtomicProblem problem = draw_problem();
    const double zeta = problem.evidence_range().first;
    const double h = problem.peak.holder_constant(1);
    const double m = std::sqrt(problem.larger_tail(2));
    const double w = distances(problem.priors, 2).prior;
    expect_bound(
        "W'₁", distances(problem.priors, 1).posterior,
        mixed_metric_bound({.peak = 1, .evidence = zeta, .lipschitz = h, .moment = m}, w), 1,
        {{"B/ζ", w / zeta},
         {"√2·m·(H/ζ)·(1 + B/ζ)", std::numbers::sqrt2 * m * h / zeta * (1 + 1 / zeta) * w}});
  });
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
  const auto cost_and_estimate = [](const AtomicProblem& problem, double p, const Vector& centre) {
    const auto& [mu, nu, phi] = problem.priors;
    const Transport optimal = optimal_transport(mu, nu, {.p = p});
    const PosteriorCoupling coupling = couple_posteriors(optimal.plan, problem.priors);
    const Plan plan = coupling.plan();
    const double cost = plan_distance(plan, mu, nu, p);
    expect_close("error of the marginals",
                 marginal_error(plan, problem.posterior(mu), problem.posterior(nu)), 0,
                 absolute(64 * epsilon));
    expect_at_most("W' against the cost", distances(problem.priors, p).posterior, cost,
                   rounding(p));
    const double estimate = coupling_estimate(coupling, mu, nu, optimal.distance, p, centre);
    const double kept = coupling.peak * std::pow(optimal.distance, p);
    expect_bound("the cost", cost, estimate, p,
                 {{"(B/ζ)·Wᵖ", kept}, {"the rest", std::pow(estimate, p) - kept}});
    return std::pair(cost, estimate);
  };
  for_all(500, [&] {
    const AtomicProblem problem = draw_problem();
    const double p = draw("p", gen::real(1, 3));
    cost_and_estimate(problem, p,
                      draw("centre", gen::vector(problem.priors.mu.dimension(), gen::real(-2, 2))));
  });

  for (const GoldenRow& row : golden_rows("bound_coupling.json")) {
    const DiscreteMeasure mu(Matrix{{0, 1}});
    const DiscreteMeasure nu(Matrix{{row["h"], 1}});
    const auto [cost, estimate] =
        cost_and_estimate({mu, nu, {scalar(0), row["H"], 1, 1}}, row["p"], scalar(row["c"]));
    expect_golden("cost", row, cost);
    expect_golden("estimate", row, estimate);
  }
}

PROPERTY(Stability, UniformModulus,
         .statement =
             "The posterior depends on the prior uniformly continuously. If the likelihood changes "
             "by at most ω over a step δ within the radius R, and the priors' p-th moments beyond "
             "R are at most τ, then ζ·W'ᵖ ≤ B·Wᵖ + 2ᵖ·(Rᵖ·ω + B·Rᵖ·(W/δ)ᵖ + 3B·τ).",
         .source = "Cao, arXiv:2609.07197, §3.2", .golden = {"bound_uniform.json"}) {
  for_all(500, [] {
    const bool is_holder = draw("L is Hölder, and not merely continuous", gen::integer(0, 1)) == 1;
    const AtomicProblem problem = draw_problem(is_holder ? draw("β", gen::real(0.1, 1)) : 0);
    const double p = draw("p", gen::real(1, 3));
    const auto reach = [](const DiscreteMeasure& prior) {
      return prior.points().colwise().norm().maxCoeff();
    };
    const double radius =
        std::max({reach(problem.priors.mu), reach(problem.priors.nu), 1e-3}) *
        draw("R/the largest ‖x‖", rc::gen::oneOf(gen::log_uniform(0.01, 5), gen::real(1, 1.1)));
    const double step = problem.peak.radius * draw("δ/L's radius", gen::log_uniform(1e-4, 1e3));
    const UniformModulus given{.p = p,
                               .peak = 1,
                               .evidence = problem.evidence_range().first,
                               .radius = radius,
                               .step = step,
                               .modulus = problem.peak.modulus(step),
                               .tail = problem.larger_tail(p, radius)};
    const Distances w = distances(problem.priors, p);
    const double across = std::pow(2 * radius, p) / given.evidence;
    expect_bound("W'ᵖ", w.posterior, uniform_bound(given, w.prior), p,
                 {{"B·Wᵖ", std::pow(w.prior, p) / given.evidence},
                  {"Rᵖ·ω", across * given.modulus},
                  {"B·Rᵖ·(W/δ)ᵖ", across * std::pow(w.prior / step, p)},
                  {"3B·τ", std::exp2(p) * 3 * given.tail / given.evidence}});
  });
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
  for_all(500, [] {
    const double beta = draw("β", gen::real(0.1, 1));
    const AtomicProblem problem = draw_problem(beta);
    const double p = draw("p", gen::real(1, 3));
    const double q = p + draw("q − p", gen::log_uniform(0.1, 10));
    const HolderModulus given{.p = p,
                              .peak = 1,
                              .evidence = problem.evidence_range().first,
                              .holder = problem.peak.holder_constant(beta),
                              .beta = beta,
                              .q = q,
                              .moment = std::pow(problem.larger_tail(q), 1 / q)};
    const Distances w = distances(problem.priors, p);
    const double change = given.holder * std::pow(w.prior, beta);
    const double across = std::pow(2 * given.moment, p) / given.evidence;
    const double theta = std::min(1.0, p * (1 - p / q) / beta);
    expect_bound("W'ᵖ", w.posterior, holder_bound(given, w.prior), p,
                 {{"(B/ζ)·Wᵖ", std::pow(w.prior, p) / given.evidence},
                  {"(H·W^β)^θ/ζ", across * std::pow(change, theta)},
                  {"B·H·W^β/ζ²", across * change / given.evidence}});
  });
  for (const GoldenRow& row : golden_rows("bound_holder.json")) {
    const HolderModulus given{row["p"],    row["B"], row["zeta"], row["H"],
                              row["beta"], row["q"], row["m"]};
    expect_golden("bound", row, holder_bound(given, row["W"]));
  }
}

}  // namespace
}  // namespace bayescheck
