// What pCN is for.

#include "properties/common.hpp"
#include "properties/sources.hpp"
#include <bayescheck/check/transitions.hpp>
#include <bayescheck/mcmc/pcn.hpp>
#include <bayescheck/models/function_space.hpp>
#include <bayescheck/models/potentials.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(RandomWalk, FlowsAreSingular,
               .statement = "If u is drawn from the prior and the random walk proposes v = u + βξ, "
                            "the flow statistic fₙ(u, v) tends to β² and fₙ(v, u) to −β². So in "
                            "infinite dimensions the flow and its reverse are mutually singular.",
               .source = cite::sampling_page, .evidence = Evidence::statistical,
               .golden = {"random_walk_flow.json"}) {
  // These are the whitened coefficients 2^(j/2)·uⱼ, since 2ʲ overflows at j = 1024.
  const Gaussian prior = Gaussian::standard(200'000);
  const auto rows = golden_rows("random_walk_flow.json");
  const double level = level_for(2 * rows.size());
  for (const GoldenRow& row : rows) {
    const double beta = row["beta"];
    const Vector weights = flow_weights(RandomWalk(Gaussian(0, 1), flat, beta));
    expect_golden("upper_weight", row, weights[0]);
    expect_golden("lower_weight", row, weights[1]);
    expect_golden("term_second_moment", row, square(weights.sum()) + 2 * weights.squaredNorm());

    const Vector u = prior.sample(random_stream());
    const Vector v = RandomWalk(prior, flat, beta).propose(u, random_stream());
    const Vector control = Pcn(prior, flat, beta).propose(u, random_stream());
    const TestResult forwards =
        test_chi_squared_sum(flow_statistic(prior, u, v), weights, u.size(), level);
    expect_passes("fₙ(u, v)", forwards);
    expect_below("fₙ(v, u) against the least that the forward flow gives",
                 flow_statistic(prior, v, u), forwards.lowest);
    expect_passes("control: fₙ under pCN",
                  test_chi_squared_sum(flow_statistic(prior, u, control), Vector{{beta, -beta}},
                                       u.size(), level));
    if (beta != 0.5) continue;

    const auto running = [&](const Vector& from, const Vector& to) {
      return tabulate(powers_of_ten(1, 5, 10), [&](double n) {
        const Index modes = std::lround(n);
        return flow_statistic(Gaussian::standard(modes), from.head(modes), to.head(modes));
      });
    };
    record("flow", "fₙ at β = 0.5, n = 200,000", forwards.observed, 3);
    record({.title = "One draw tells the random walk's flow from its reverse, β = 0.5",
            .x = {"modes n"},
            .y = {"fₙ", Scale::linear},
            .series = {{"random walk", running(u, v), Style::line},
                       {"its reverse", running(v, u), Style::line},
                       {"pCN", running(u, control), Style::line}}});
  }
}

COUNTEREXAMPLE(RandomWalk, AcceptanceCollapses,
               .statement = "With no data and n modes, the random walk accepts at the rate P(|Tₙ| "
                            "> β√n/2) for Student's Tₙ, which tends to 0. pCN always accepts.",
               .source = cite::sampling_page, .evidence = Evidence::statistical,
               .golden = {"random_walk_acceptance.json"}) {
  const auto rows = golden_rows("random_walk_acceptance.json");
  Curve predicted;
  Curve counted;
  for (const GoldenRow& row : rows) {
    const double n = row["modes"];
    const double beta = row["beta"];
    // Given ξ, the log of the ratio is N(−σ²/2, σ²) with σ = β‖ξ‖.
    const double rate = mean_square_law(n).expectation(
        [=](double s) { return std::erfc(beta * std::sqrt(n * s / 8)); });
    expect_golden("rate", row, rate);

    const Gaussian prior = halving_spectrum(std::lround(n));
    const auto run = [&](const Metropolis& kernel, Index chains) {
      return run_kernel(
          steps_of(kernel, 1), [&](Random& r) { return prior.sample(r); }, scaled_by_effort(chains),
          random_stream());
    };
    const TestResult test =
        test_move_rate(run(RandomWalk(prior, flat, beta), 30'000), rate, level_for(rows.size()));
    expect_passes("random walk", test);
    expect_equal("control: pCN's rate",
                 test_move_rate(run(Pcn(prior, flat, beta), 1000), 1, 0.5).observed, 1);
    predicted.push_back({n, rate});
    counted.push_back({n, test.observed});
  }
  record("rate", "predicted rate with 100 modes", predicted.back().y, 5);
  record({.title = "Acceptance at β = 0.5",
          .x = {"modes n"},
          .y = {"rate", Scale::linear},
          .series = {{"random walk, counted", counted},
                     {"predicted", predicted, Style::line},
                     {"pCN", {{1, 1}, {100, 1}}, Style::dashed}}});
}

}  // namespace
}  // namespace bayescheck
