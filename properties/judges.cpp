// The library before the judges that check anyone's code.

#include <bayescheck/check/judges.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/suite/subjects.hpp>

namespace bayescheck {
namespace {

constexpr const char* guide = "The judges of docs/checking.md, at their strict setting";

PROPERTY(Pcn, PassesItsJudge,
         .statement = "pCN has its own proposal and acceptance rule and keeps every posterior that "
                      "the sampler judge tries.",
         .source = guide, .evidence = Evidence::statistical) {
  expect_judged_right("pCN", [](const auto& options) {
    return judge_sampler(subjects::pcn, {.pcn = true}, options);
  });
}

PROPERTY(
    RandomWalk, PassesItsJudge,
    .statement =
        "The random walk is reversible and keeps every posterior that the sampler judge tries.",
    .source = guide, .evidence = Evidence::statistical) {
  expect_judged_right("random walk", [](const auto& options) {
    return judge_sampler(subjects::random_walk, {.reversible = true}, options);
  });
}

PROPERTY(Kalman, PassesItsJudge,
         .statement = "The Kalman filter, its smoother and the extended filter are right on every "
                      "problem of the filter "
                      "judges, the ill-conditioned ones too.",
         .source = guide) {
  expect_judged_right(
      "Kalman", [](const auto& options) { return judge_filter(subjects::kalman_filter, options); });
  expect_judged_right("extended", [](const auto& options) {
    return judge_extended(subjects::extended_filter, options);
  });
}

PROPERTY(Ensemble, PassesItsJudge,
         .statement = "The stochastic update has the law N(x + K(y − Hx), KRKᵀ), and the "
                      "square-root update is exact, on "
                      "every problem of the ensemble judge.",
         .source = guide, .evidence = Evidence::statistical) {
  expect_judged_right(
      "stochastic",
      [](const auto& options) {
        return judge_ensemble(subjects::stochastic_ensemble, EnsembleKind::stochastic, options);
      },
      2);
  expect_judged_right(
      "square-root",
      [](const auto& options) {
        return judge_ensemble(subjects::square_root_ensemble, EnsembleKind::square_root, options);
      },
      2);
}

PROPERTY(Transport, PassesItsJudge,
         .statement = "W_p is right on every problem of the distance judge, up to 5,000 points "
                      "with a constructed optimum.",
         .source = guide) {
  expect_judged_right(
      "W_p", [](const auto& options) { return judge_distance(subjects::distance, options); });
}

}  // namespace
}  // namespace bayescheck
