// pCN on the scalar problem: the prior N(0, 1) and Φ(u) = u²/2 give the posterior N(0, 1/2).

#include "properties/common.hpp"
#include "properties/sources.hpp"
#include <bayescheck/check/oracles/scalar_kernel.hpp>
#include <bayescheck/check/transitions.hpp>
#include <bayescheck/filter/kalman.hpp>
#include <bayescheck/mcmc/pcn.hpp>
#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/models/potentials.hpp>
#include <bayescheck/suite/claim.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

using std::numbers::pi;

double posterior_pdf(double u) {
  return std::exp(-square(u)) / std::sqrt(pi);
}

Vector posterior_draw(Random& random) {
  return scalar(random.normal() / std::numbers::sqrt2);
}

Pcn scalar_pcn(double beta) {
  return {Gaussian(0, 1), half_square, beta};
}

// log q(u, v)·a(u, v)
double log_move_density(const Pcn& pcn, const Vector& u, const Vector& v) {
  return pcn.proposal(u).log_density(v) + pcn.log_acceptance(u, v);
}

ScalarKernel scalar_kernel(double beta) {
  return {.move_density =
              [pcn = scalar_pcn(beta)](double u, double v) {
                return std::exp(log_move_density(pcn, scalar(u), scalar(v)));
              },
          // Nine standard deviations of the proposal, beyond its pull towards 0.
          .reach = [beta](double u) { return beta * (9 + std::abs(u)); }};
}

Transitions run_pcn(double beta, Index steps, const Draw& start, Index chains) {
  return run_kernel(steps_of(scalar_pcn(beta), steps), start, scaled_by_effort(chains),
                    random_stream());
}

PROPERTY(
    Pcn, ConjugatePosterior,
    .statement =
        "The Bayes update, the conjugate formula and one Kalman update all turn the prior N(0, 1) "
        "and the potential u²/2 into N(0, 1/2), and agree on any scalar Gaussian problem.",
    .source = "The conjugate normal model") {
  const auto [posterior, log_evidence] = bayes_update(Density::normal(0, 1), half_square);
  const auto [mean, sd] = moments(posterior, coordinate);
  const Gaussian conjugate = conjugate_posterior(Gaussian(0, 1), 0, 1);
  const Gaussian filtered = kalman::update(Gaussian(0, 1), LinearModel(1, 1), scalar(0)).state;

  expect_close("Bayes update: mean", mean, 0, absolute(1e-13));
  expect_close("Bayes update: variance", square(sd), 0.5, relative(1e-13));
  expect_close("Bayes update: evidence", std::exp(log_evidence), std::sqrt(0.5), relative(1e-13));
  for (const double u : each("u", {-6, -1, 0, 0.5, 3})) {
    expect_close("Bayes update: CDF", posterior.latent().cdf(u), std::erfc(-u) / 2,
                 relative(1e-13));
  }
  expect_equal("conjugate formula: mean", conjugate.mean()[0], 0);
  expect_close("conjugate formula: variance", conjugate.covariance()(0, 0), 0.5,
               relative(8 * epsilon));
  expect_equal("Kalman update: mean", filtered.mean()[0], 0);
  expect_close("Kalman update: variance", filtered.covariance()(0, 0), 0.5, relative(8 * epsilon));
  record("variance", "posterior variance", square(sd));

  // The scalar problem has zero means and unit variances, which hide many faults.
  for_all(20, [&] {
    const double m = draw("m", gen::real(-3, 3));
    const double s = draw("s", gen::log_uniform(0.1, 10));
    const double y = draw("y", gen::real(-3, 3));
    const double r = draw("r", gen::log_uniform(0.01, 100));
    const auto misfit = [=](const Vector& x) { return square(y - x[0]) / (2 * r); };
    const auto bayes = bayes_update(Density::normal(m, s), misfit);
    const Moments actual = moments(bayes.posterior, coordinate);
    const auto step = kalman::update(Gaussian(m, square(s)), LinearModel(1, r), scalar(y));

    // Log-densities reach 1e3 here, and carry 1e3 roundings.
    const Tolerance tolerance = relative(1e-11) + absolute(1e-11);
    for (const Gaussian& other : {conjugate_posterior(Gaussian(m, square(s)), y, r), step.state}) {
      expect_close("any problem: mean", actual.mean, other.mean()[0], tolerance);
      expect_close("any problem: variance", square(actual.sd), other.covariance()(0, 0),
                   relative(1e-11));
    }
    expect_close("any problem: log-likelihood", bayes.log_evidence - std::log(2 * pi * r) / 2,
                 step.log_likelihood, tolerance);
  });
}

PROPERTY(Pcn, DetailedBalance,
         .statement = "pCN is in detailed balance: the posterior density at u, times that of "
                      "proposing v, times the chance of accepting it, is symmetric in u and v. "
                      "This holds for any Gaussian prior, potential and β in (0, 1].",
         .source = cite::pcn_paper) {
  for_all(500, [] {
    const Index d = draw("dimension", gen::integer(1, 3));
    const double beta = draw("β", gen::log_uniform(0.01, 1));
    const Vector m = draw("m", gen::vector(d, gen::real(-2, 2)));
    const Matrix c = draw("C", gen::covariance(d, gen::log_uniform(0.5, 2)));
    const double bowl = draw("a", gen::real(0, 2));
    const double ripple = draw("b", gen::real(-2, 2));
    const Vector u = draw("u", gen::vector(d, gen::real(-3, 3)));
    const Vector v = draw("v", gen::vector(d, gen::real(-3, 3)));
    const auto phi = [=](const Vector& x) {
      return bowl * half_square(x) + ripple * std::sin(3 * x.sum());
    };
    const Gaussian prior(m, c);
    const Pcn pcn(prior, phi, beta);

    const auto log_flow = [&](const Vector& from, const Vector& to) {
      return prior.log_density(from) - phi(from) + log_move_density(pcn, from, to);
    };
    // A whitened step is below 200/β, and the rounding of its square dominates.
    expect_close("log π(u)q(u, v)a(u, v) against its reverse, Φ = a|x|²/2 + b·sin(3Σx)",
                 log_flow(u, v), log_flow(v, u), absolute(8 * epsilon * square(200 / beta)));
    expect_at_most("a(u, v)", std::exp(pcn.log_acceptance(u, v)), 1);
  });
}

PROPERTY(Pcn, InvariantByQuadrature,
         .statement =
             "For the prior N(0, 1) and the potential u²/2, one pCN step maps the density of N(0, "
             "1/2) to itself within 1e-10, for any step size β. At β = 0 it is the identity.",
         .source = cite::pcn_paper) {
  for_all(100, [] {
    const double beta = draw("β", gen::log_uniform(1e-3, 1));
    const double v = draw("v", gen::real(-4, 4));
    expect_close("density at v after one step",
                 density_after_step(scalar_kernel(beta), posterior_pdf, v), posterior_pdf(v),
                 relative(1e-10));
  });
  for (const double u : each("u", {-4, 0, 0.1, 1e6})) {
    expect_equal("state after 10 steps at β = 0",
                 scalar_pcn(0).advance(scalar(u), random_stream(), 10)[0], u);
  }
}

PROPERTY(Pcn, InvariantInLaw,
         .statement = "pCN chains that start from the posterior N(0, 1/2) keep that law after one "
                      "step and after many, for step sizes β across [0, 1].",
         .source = cite::pcn_paper, .evidence = Evidence::statistical) {
  const Gaussian posterior(0, 0.5);
  const std::vector<double> betas{0, 0.1, 0.3, 0.5, 0.7, 0.9, 1};
  const double level = level_for(2 * static_cast<int>(betas.size()));

  for (const double beta : each("β", betas)) {
    const Transitions once = run_pcn(beta, 1, posterior_draw, 200'000);
    const Transitions often = run_pcn(beta, 25, posterior_draw, 50'000);
    expect_passes("after 1 step", test_law(once, posterior, level));
    expect_passes("after 25 steps", test_law(often, posterior, level));

    if (beta != 0.5) continue;
    record("variance", "variance after 25 steps at β = 0.5", often.ends.array().square().mean(), 4);
    record(
        {.title = fmt::format("{} independent chains after 25 steps at β = 0.5", often.ends.cols()),
         .x = {"u", Scale::linear},
         .y = {"density", Scale::linear},
         .series = {{"pCN", histogram(often.ends.row(0), -3, 3, 48), Style::bars},
                    {"N(0, 1/2)", trace(posterior_pdf, -3, 3), Style::line}}});
  }
}

PROPERTY(Pcn, AcceptanceRate,
         .statement = "For the posterior N(0, 1/2), pCN moves at the rate 1 − (2/π)·arctan(β/√8) "
                      "at stationarity, and at the rate 1/√(1 + β²) from u = 0.",
         .source = "Derived in docs/sampling.md", .evidence = Evidence::statistical,
         .golden = {"pcn_acceptance.json"}) {
  const auto stationary_rate = [](double beta) {
    return 1 - 2 / pi * std::atan(beta / std::sqrt(8));
  };
  const auto rate_from_zero = [](double beta) { return 1 / std::hypot(1, beta); };
  const Draw zero = [](Random& /*random*/) { return scalar(0); };
  const auto rows = golden_rows("pcn_acceptance.json");
  const double level = level_for(2 * rows.size());

  Curve stationary;
  Curve from_zero;
  for (const GoldenRow& row : rows) {
    const double beta = row["beta"];
    expect_golden("stationary_rate", row, stationary_rate(beta));
    expect_golden("rate_from_zero", row, move_probability(scalar_kernel(beta), 0));

    const TestResult at_stationarity =
        test_move_rate(run_pcn(beta, 1, posterior_draw, 200'000), stationary_rate(beta), level);
    const TestResult at_zero =
        test_move_rate(run_pcn(beta, 1, zero, 200'000), rate_from_zero(beta), level);
    expect_passes("at stationarity", at_stationarity);
    expect_passes("from u = 0", at_zero);
    stationary.push_back({beta, at_stationarity.observed});
    from_zero.push_back({beta, at_zero.observed});
    if (beta == 1) {
      record("stationary_rate", "stationary rate at β = 1, counted", at_stationarity.observed, 4);
    }
  }
  record({.title = "How often the state changes",
          .x = {"β", Scale::linear},
          .y = {"rate", Scale::linear},
          .series = {{"counted at stationarity", stationary},
                     {"counted from u = 0", from_zero},
                     {"1 − (2/π)·arctan(β/√8)", trace(stationary_rate, 0, 1), Style::line},
                     {"1/√(1 + β²)", trace(rate_from_zero, 0, 1), Style::dashed}}});
}

}  // namespace
}  // namespace bayescheck
