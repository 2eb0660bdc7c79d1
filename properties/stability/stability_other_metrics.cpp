// The results in total variation and Hellinger distance, which the paper sets itself against.

#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/measure/divergences.hpp>
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/suite/claim.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

PROPERTY(Stability, TotalVariation,
         .statement = "In total variation the posterior follows the prior linearly, under any "
                      "bounded likelihood: TV' ≤ B·TV/max(Z_μ, Z_ν). No smaller constant will do, "
                      "even where both evidences are below B/2.",
         .source = "Sprungk, Inverse Problems 36, 2020") {
  // L takes any values up to B = 1, so the atoms' places do not matter.
  const auto expect_bound_times = [](double constant, double most_evidence) {
    const Index n = draw("atoms", gen::integer(2, 5));
    const Vector places = Vector::LinSpaced(n, 0, 1);
    const auto mu = DiscreteMeasure::on_line(places, draw("μ", gen::probabilities(n)));
    const auto nu = DiscreteMeasure::on_line(places, draw("ν", gen::probabilities(n)));
    const Vector likelihood = draw("L", gen::vector(n, gen::real(0, 1)));
    const auto [least, most] =
        std::minmax({mu.weights().dot(likelihood), nu.weights().dot(likelihood)});
    assume(least > 0 && most <= most_evidence);
    const Vector logs = likelihood.array().log();
    expect_at_most("TV'",
                   total_variation(reweight(mu, logs).posterior, reweight(nu, logs).posterior),
                   constant * total_variation(mu, nu) / most, absolute(1e-14));
  };
  for_all(300, [&] { expect_bound_times(1, infinity); });
  for_all(300, [&] { expect_bound_times(1, 0.5); });
  record_largest_ratio("TV'");
  expect_counterexample("the constant 0.99", 300, [&] { expect_bound_times(0.99, 0.5); });
}

PROPERTY(Stability, InTheData,
         .statement = "Under Gaussian noise and a bounded forward map, the posterior is Lipschitz "
                      "in the datum y. For a change h, the Hellinger distance over h tends to "
                      "sd(∂Φ/∂y)/√8, under the posterior.",
         .source = "Stuart, Acta Numerica 19, 2010, §4.2") {
  for_all(10, [] {
    const Density prior = draw("the prior", gen::mixture(2)).density();
    const double k = draw("k in G = tanh(kx)", gen::log_uniform(0.3, 3));
    const double y = draw("y", gen::real(-1, 1));
    const double sigma = draw("σ", gen::log_uniform(0.2, 2));
    const auto misfit = [=](double datum, const Vector& x) { return datum - std::tanh(k * x[0]); };
    const auto posterior = [&](double datum) {
      const auto phi = [=](const Vector& x) { return square(misfit(datum, x) / sigma) / 2; };
      return bayes_update(prior, phi).posterior;
    };
    const LineMeasure rho = posterior(y);
    const Curve gaps = tabulate(powers_of_ten(-6, -3), [&](double h) {
      return hellinger(rho.latent(), posterior(y + h).latent());
    });
    expect_slope("slope of H against h", gaps, 1);
    // |∂Φ/∂y| varies by at most 2/σ², which bounds the relative error of the first order.
    const double sd =
        moments(rho, [&](const Vector& x) { return misfit(y, x) / square(sigma); }).sd;
    expect_close("H/h at h = 1e-6", gaps.front().y / 1e-6, sd / std::sqrt(8),
                 relative(2e-6 / square(sigma)) + absolute(1e-7));
  });
}

}  // namespace
}  // namespace bayescheck
