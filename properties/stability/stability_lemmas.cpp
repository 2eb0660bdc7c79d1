// Inequalities that the theorems use, or that turn them into errors of a prediction.

#include "properties/common.hpp"
#include "properties/stability/atoms.hpp"
#include <bayescheck/models/sharpness.hpp>
#include <bayescheck/stability/bounds.hpp>
#include <bayescheck/stability/oscillation.hpp>

namespace bayescheck {
namespace {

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
    const AtomicProblem problem = draw_problem();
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
  const auto observed_and_bound = [](const AtomicProblem& problem, double slope, double ripple,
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
    const AtomicProblem problem = draw_problem();
    const double slope = draw("a in Q = a·x₁ + b·sin‖x‖", gen::real(0, 1));
    const double ripple = draw("b", gen::real(0, 1));
    const auto [observed, bound] =
        observed_and_bound(problem, slope, ripple, draw("p", gen::real(2, 3)));
    expect_at_most("√(Δmean² + Δsd²)", observed, bound, rounding(2));
  });
  record_largest_ratio("√(Δmean² + Δsd²)");

  const AtomicProblem stretch(DiscreteMeasure(Matrix{{0, 1}}), DiscreteMeasure(Matrix{{0, 3}}),
                              {scalar(0), 0, 1, 1});
  const auto [observed, bound] = observed_and_bound(stretch, 1, 0, 2);
  expect_close("attained by a linear Q and a stretched prior", observed, bound, relative(1e-14));
}

}  // namespace
}  // namespace bayescheck
