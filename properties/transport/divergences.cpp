#include <bayescheck/measure/divergences.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

template <typename Measure>
void expect_ordered(const std::string& kind, const Measure& mu, const Measure& nu, double error) {
  const double tv = total_variation(mu, nu);
  const double h = hellinger(mu, nu);
  const double root_kl = std::sqrt(kl_divergence(mu, nu));
  const Tolerance slack = absolute(error) + relative(error);
  expect_at_most(kind + ": H² ≤ TV", h * h, tv, slack);
  expect_at_most(kind + ": TV ≤ √2·H", tv, std::numbers::sqrt2 * h, slack);
  expect_at_most(kind + ": TV ≤ √(KL/2)", tv, root_kl / std::numbers::sqrt2, slack);
  expect_at_most(kind + ": H ≤ √(KL/2)", h, root_kl / std::numbers::sqrt2, slack);
}

PROPERTY(Divergences, AreOrdered,
         .statement = "Total variation, the Hellinger distance and the Kullback–Leibler divergence "
                      "obey H² ≤ TV ≤ √2·H, Pinsker's TV ≤ √(KL/2), and 2H² ≤ KL. Their closed "
                      "forms for Gaussians agree with quadrature.") {
  for_all(300, [] {
    const Index n = draw("atoms", gen::integer(2, 6));
    const Vector places = Vector::LinSpaced(n, 0, 1);
    const auto mu = DiscreteMeasure::on_line(places, draw("μ", gen::probabilities(n)));
    const auto nu = DiscreteMeasure::on_line(places, draw("ν", gen::probabilities(n)));
    expect_ordered("atoms", mu, nu, 8 * epsilon);
  });
  record_largest_ratio("atoms: TV ≤ √(KL/2)");

  for_all({.random = 20, .search = 200}, [] {
    const Density mu = draw("μ", gen::mixture(2)).density(-4, 4);
    expect_ordered("mixtures", mu, draw("ν", gen::mixture(2)).density(-4, 4), 1e-11);
  });

  for_all(30, [] {
    const double h = draw("h", gen::log_uniform(1e-9, 3));
    const double mean = h * draw("mean/h", gen::real(-3, 3));
    const double sd = std::exp(h * draw("log sd/h", gen::real(-1, 1)));
    const Gaussian mu = Gaussian::from_factor(scalar(mean), scalar(sd));
    const Gaussian nu(0, 1);
    const Density p = Density::normal(mean, sd);
    const Density q = Density::normal(0, 1);
    const Tolerance error = absolute(1e-12) + relative(1e-12);
    expect_close("TV by quadrature", total_variation(p, q), total_variation(mu, nu), error);
    expect_close("H by quadrature", hellinger(p, q), hellinger(mu, nu), error);
    expect_close("√KL by quadrature", std::sqrt(kl_divergence(p, q)),
                 std::sqrt(kl_divergence(mu, nu)), error);
  });
}

}  // namespace
}  // namespace bayescheck
