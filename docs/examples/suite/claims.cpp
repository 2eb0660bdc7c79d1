// The prior is N(m, s²), and the one datum is y = x + N(0, r).

#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/transport/wasserstein.hpp>

using namespace bayescheck;

PROPERTY(Conjugate, ForgetsAVaguePrior,
         .statement = "The posterior tends to N(y, r) in W_2, as s^(−2).") {
  for_all(20, [] {
    const double y = draw("y", gen::real(-3, 3));
    const double r = draw("r", gen::log_uniform(0.1, 2));
    const Curve gaps = tabulate(powers_of_ten(2, 5), [&](double s) {
      return wasserstein(conjugate_posterior(Gaussian(0, s * s), y, r), Gaussian(y, r), 2);
    });
    expect_slope("W against s", gaps, -2);
  });
}

PROPERTY(Conjugate, IsCalibrated,
         .statement = "A truth that is drawn from the prior is a draw from the posterior.",
         .evidence = Evidence::statistical) {
  const Gaussian prior(1, 4);
  Matrix scores(1, scaled_by_effort(20'000));
  for (auto score : scores.colwise()) {
    const Vector truth = prior.sample(random_stream());
    score = conjugate_posterior(prior, truth[0] + random_stream().normal(), 1).whiten(truth);
  }
  expect_passes("scores", test_gaussian(scores, Gaussian(0, 1), level_for(1)));
}

COUNTEREXAMPLE(Conjugate, ConflictAmplifies,
               .statement = "Data far from the prior amplify a change in its sd without bound.",
               .golden = {"conflict.json"}) {
  const auto amplification = [](double y) {
    const Gaussian narrow(0, 1);
    const Gaussian wide(0, 4);
    return wasserstein(conjugate_posterior(narrow, y, 1), conjugate_posterior(wide, y, 1), 2) /
           wasserstein(narrow, wide, 2);
  };
  Curve ratios;
  for (const GoldenRow& row : golden_rows("conflict.json")) {
    expect_golden("ratio", row, amplification(row["y"]));
    expect_above("W'/W", amplification(row["y"]), 1);
    ratios.push_back({row["y"], amplification(row["y"])});
  }
  expect_below("control: data that agree with the prior", amplification(0), 1);
  record("ratio", "W'/W at the furthest datum", ratios.back().y);
  record({.title = "Amplification", .x = {"y"}, .y = {"W'/W"}, .series = {{"observed", ratios}}});
}

void expect_priors_to_come_closer(double furthest_datum) {
  const double y = draw("y", gen::real(-2, 2));
  assume(std::abs(y) <= furthest_datum);
  const Gaussian a(0, square(draw("one sd", gen::real(0.01, 3))));
  const Gaussian b(0, square(draw("the other", gen::real(0.01, 3))));
  expect_at_most("W'", wasserstein(conjugate_posterior(a, y, 1), conjugate_posterior(b, y, 1), 2),
                 wasserstein(a, b, 2), absolute(1e-14));
}

PROPERTY(Conjugate, Contracts, .statement = "A datum near their mean brings two priors closer.") {
  for_all(100, [] { expect_priors_to_come_closer(std::sqrt(0.75)); });
}

COUNTEREXAMPLE(Conjugate, NeedsANearDatum, .statement = "A datum at 0.9 is too far for that.") {
  expect_counterexample("W' ≤ W", 100, [] { expect_priors_to_come_closer(0.9); });
}

OUTLINE(.headlines = {{"Conjugate.ConflictAmplifies", "Conflict makes the prior matter"}},
        .subjects = {{"One Gaussian datum",
                      {"Conjugate"},
                      "The prior is N(m, s²), and the datum is y = x + N(0, r). W is the distance "
                      "W_2 between two priors, and W' that between their posteriors."}});
