#pragma once

// The judges as GoogleTest matchers:
//
//     EXPECT_THAT(my_filter, bayescheck::IsKalmanFilter());
//
// Only a pass matches. A mismatch prints the simplest failing problem and its diagnosis.

#include <bayescheck/check/judges.hpp>

#include <gmock/gmock.h>

namespace bayescheck {

template <typename Judge>
class JudgeMatcher {
 public:
  using is_gtest_matcher = void;

  JudgeMatcher(const char* description, Judge judge)
      : description_(description), judge_(std::move(judge)) {}

  template <typename Subject>
  bool MatchAndExplain(const Subject& subject, std::ostream* explanation) const {
    const Judgement judgement = judge_(subject);
    if (explanation != nullptr) *explanation << '\n' << to_text(judgement);
    return judgement.verdict == Verdict::pass;
  }
  void DescribeTo(std::ostream* out) const { *out << "is " << description_; }
  void DescribeNegationTo(std::ostream* out) const { *out << "is not " << description_; }

 private:
  const char* description_;
  Judge judge_;
};

inline auto IsPosteriorSampler(const SamplerDemands& demands = {},
                               const JudgeOptions& options = {}) {
  return JudgeMatcher("a sampler of the posterior",
                      [=](const Sampler& s) { return judge_sampler(s, demands, options); });
}

inline auto IsKalmanFilter(const JudgeOptions& options = {}) {
  return JudgeMatcher("the Kalman filter",
                      [=](const Filter& f) { return judge_filter(f, options); });
}

inline auto IsExtendedKalmanFilter(const JudgeOptions& options = {}) {
  return JudgeMatcher("the extended Kalman filter",
                      [=](const Filter& f) { return judge_extended(f, options); });
}

inline auto IsEnsembleUpdate(EnsembleKind kind, const JudgeOptions& options = {}) {
  return JudgeMatcher("an ensemble Kalman update",
                      [=](const Analysis& a) { return judge_ensemble(a, kind, options); });
}

inline auto IsWassersteinDistance(const JudgeOptions& options = {}) {
  return JudgeMatcher("the Wasserstein distance",
                      [=](const Distance& d) { return judge_distance(d, options); });
}

inline auto IsInvariantFor(const Draw& exact, const JudgeOptions& options = {}) {
  return JudgeMatcher("a kernel that keeps the law",
                      [=](const Kernel& k) { return judge_invariance(k, exact, options); });
}

inline auto IsReversibleFor(const Draw& exact, const JudgeOptions& options = {}) {
  return JudgeMatcher("a reversible kernel for the law",
                      [=](const Kernel& k) { return judge_reversibility(k, exact, options); });
}

}  // namespace bayescheck
