// Two ways to get pCN wrong.

#include "properties/common.hpp"
#include "properties/sources.hpp"
#include <bayescheck/check/oracles/scalar_kernel.hpp>
#include <bayescheck/check/transitions.hpp>
#include <bayescheck/mcmc/pcn.hpp>
#include <bayescheck/models/potentials.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>

namespace bayescheck {
namespace {

// The density at v after one step from the law, over the law's own density there.
double growth(const Metropolis& kernel, const Gaussian& law, double v) {
  const ScalarKernel moves{
      .move_density =
          [&](double from, double to) {
            return std::exp(kernel.proposal(scalar(from)).log_density(scalar(to)) +
                            kernel.log_acceptance(scalar(from), scalar(to)));
          },
      .reach = [](double u) { return 12 + std::abs(u); }};
  const auto pdf = [&](double u) { return std::exp(law.log_density(scalar(u))); };
  return density_after_step(moves, pdf, v) / pdf(v);
}

// The kernel keeps `wrong` and not `right`, by quadrature; and its draws keep `wrong` too.
void expect_wrong_target(const Metropolis& kernel, const Gaussian& wrong, const Gaussian& right,
                         const GoldenRow& row, double level) {
  expect_close("growth of the wrong law's density in one step", growth(kernel, wrong, row["v"]), 1,
               relative(1e-10));
  expect_golden("growth", row, growth(kernel, right, row["v"]));
  const Transitions moved = run_kernel(
      steps_of(kernel, 10), [&](Random& r) { return wrong.sample(r); }, scaled_by_effort(30'000),
      random_stream());
  expect_passes("draws keep the wrong law", test_law(moved, wrong, level));
}

COUNTEREXAMPLE(Pcn, PriorCountedTwice,
               .statement = "If the prior's density is added to pCN's acceptance ratio, the chain "
                            "keeps N(0, 1/3) in place of the posterior N(0, 1/2).",
               .source = cite::sampling_page, .evidence = Evidence::statistical,
               .golden = {"pcn_prior_twice.json"}) {
  const Gaussian prior(0, 1);
  const Gaussian posterior(0, 0.5);
  const auto twice = [&](const Vector& u) { return half_square(u) - prior.log_density(u); };
  const auto rows = golden_rows("pcn_prior_twice.json");
  for (const GoldenRow& row : rows) {
    expect_wrong_target(Pcn(prior, twice, row["beta"]), Gaussian(0, 1.0 / 3), posterior, row,
                        level_for(rows.size()));
    expect_close("control: the right ratio",
                 growth(Pcn(prior, half_square, row["beta"]), posterior, row["v"]), 1,
                 relative(1e-10));
  }
}

COUNTEREXAMPLE(
    Pcn, UncentredProposal,
    .statement =
        "If pCN proposes √(1 − β²)·u + βξ with ξ from the uncentred prior N(1, 1), its mean at β = "
        "0.6 is 1.5 in place of the posterior's 0.5. A prior mean of 0 hides this fault.",
    .source = cite::sampling_page, .evidence = Evidence::statistical,
    .golden = {"pcn_uncentred.json"}) {
  const auto rows = golden_rows("pcn_uncentred.json");
  for (const GoldenRow& row : rows) {
    const double beta = row["beta"];
    const auto uncentred = [=](double m) {
      return Metropolis(scalar(0), 1 - std::sqrt(1 - square(beta)),
                        Gaussian(beta * m, square(beta)), half_square);
    };
    const Gaussian posterior(0.5, 0.5);
    expect_wrong_target(uncentred(1), Gaussian(1.5, 0.5), posterior, row, level_for(rows.size()));
    expect_close("control: a prior mean of 0", growth(uncentred(0), Gaussian(0, 0.5), row["v"]), 1,
                 relative(1e-10));
    expect_close("control: centred pCN",
                 growth(Pcn(Gaussian(1, 1), half_square, beta), posterior, row["v"]), 1,
                 relative(1e-10));
  }
}

}  // namespace
}  // namespace bayescheck
