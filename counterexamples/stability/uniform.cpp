// Without any one of its hypotheses, W → 0 does not give W' → 0.

#include <bayescheck/models/hypotheses.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/transport/optimal_transport.hpp>

#include <cmath>
#include <map>

namespace bayescheck {
namespace {

constexpr const char* section = "Cao, arXiv:2609.07197, §3.3; the instance is this project's own";

using Family = std::function<Perturbation<DiscreteMeasure>(double n, double p, bool restored)>;

// For each p the rows run through growing n. W falls to 0 and W' stays above `floor`, while the
// control's W' falls to 0 too.
void expect_instability(const std::string& file, const Family& family, const RealFunction& floor) {
  struct Curves {
    Curve prior, posterior, control;
  };
  std::map<double, Curves> by_p;
  for (const GoldenRow& row : golden_rows(file)) {
    const double p = row["p"];
    const double n = row["n"];
    const Distances w = distances(family(n, p, false), p);
    const double control = distances(family(n, p, true), p).posterior;
    expect_golden("prior_distance", row, w.prior);
    expect_golden("posterior_distance", row, w.posterior);
    expect_golden("control_distance", row, control);
    expect_at_least("W' against its floor", w.posterior, floor(p), relative(1e-14));
    by_p[p].prior.push_back({n, w.prior});
    by_p[p].posterior.push_back({n, w.posterior});
    by_p[p].control.push_back({n, control});
  }
  for (const double p : each("p", {1, 2, 3})) {
    const auto slope = [](const Curve& curve) { return judge_rate(curve, -1).slope; };
    expect_below("slope of W against n", slope(by_p.at(p).prior), -0.9 / p);
    expect_below("control: slope of W' against n", slope(by_p.at(p).control), -0.9 / p);
  }
  record("limit", "W' at the largest n, p = 2", by_p.at(2).posterior.back().y, 4);
  record({.title = "The priors meet and the posteriors do not, p = 2",
          .x = {"n"},
          .y = {"distance"},
          .series = {{"W'", by_p.at(2).posterior, Style::line},
                     {"W", by_p.at(2).prior, Style::dashed},
                     {"W' of the control", by_p.at(2).control}}});
}

COUNTEREXAMPLE(Uniform, NeedsUniformContinuity,
               .statement = "In ℓ², a likelihood that is continuous but not uniformly so on a ball "
                            "keeps W' above 6^(−1/p)/2 while W → 0.",
               .source = section, .golden = {"uniform_continuity.json"}) {
  expect_instability(
      "uniform_continuity.json",
      [](double n, double /*p*/, bool restored) {
        return narrowing_dips(std::lround(n), restored);
      },
      [](double p) { return std::pow(6, -1 / p) / 2; });
}

COUNTEREXAMPLE(Uniform, NeedsBoundedLikelihood,
               .statement = "The unbounded likelihood 1 + |x| lifts a light, distant atom, so that "
                            "W' → 1 while W → 0.",
               .source = section, .golden = {"uniform_bounded_likelihood.json"}) {
  expect_instability("uniform_bounded_likelihood.json", growing_likelihood,
                     [](double) { return 1; });
}

COUNTEREXAMPLE(Uniform, NeedsUniformIntegrability,
               .statement = "If the moment of order p is bounded but escapes to infinity, then "
                            "W' → 1 while W → 0.",
               .source = section, .golden = {"uniform_integrability.json"}) {
  expect_instability("uniform_integrability.json", escaping_moment, [](double) { return 1; });
}

COUNTEREXAMPLE(Uniform, NeedsEvidenceBound,
               .statement = "If the evidence tends to 0, then W' stays at 1/2 while W → 0.",
               .source = section, .golden = {"uniform_evidence.json"}) {
  expect_instability(
      "uniform_evidence.json",
      [](double n, double /*p*/, bool restored) { return vanishing_evidence(n, restored); },
      [](double) { return 0.5; });
}

COUNTEREXAMPLE(Uniform, BoundedMetricHidesTails,
               .statement = "When the first moment escapes, the posteriors meet in the bounded "
                            "metric min(|x − y|, D), although W'₁ → 1.",
               .source = "Cao, arXiv:2609.07197, §2.2; the instance is this project's own",
               .golden = {"uniform_bounded_metric.json"}) {
  const auto posterior_distance = [](double n, double longest, bool restored) {
    const auto [mu, nu, phi] = escaping_moment(n, 1, restored);
    return optimal_transport(bayes_update(mu, phi).posterior, bayes_update(nu, phi).posterior,
                             {.p = 1, .longest = longest})
        .distance;
  };
  for (const GoldenRow& row : golden_rows("uniform_bounded_metric.json")) {
    expect_golden("bounded_distance", row, posterior_distance(row["n"], row["D"], false));
    expect_golden("posterior_distance", row, posterior_distance(row["n"], infinity, false));
  }
  const auto against_n = [&](double longest, bool restored) {
    return tabulate(powers_of_ten(3, 6),
                    [&](double n) { return posterior_distance(n, longest, restored); });
  };
  expect_slope("slope in the bounded metric", against_n(2, false), -1);
  expect_slope("slope of W'₁", against_n(infinity, false), 0, Limit::infinity);
  expect_slope("control: slope of W'₁", against_n(infinity, true), -1);
}

}  // namespace
}  // namespace bayescheck
