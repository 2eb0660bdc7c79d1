#pragma once

// The judges as GoogleTest matchers:
//
//     EXPECT_THAT(my_filter, bayescheck::IsKalmanFilter());
//
// Each takes the arguments of the judge that it names, and throws what that does. Only a pass
// matches. A mismatch prints the simplest failing problem and its diagnosis.

#include <bayescheck/check/judges.hpp>

#include <gmock/gmock.h>

namespace bayescheck {

/// A matcher from a judge, and from the arguments that follow its subject.
template <typename Callable>
class JudgeMatcher {
 public:
  using is_gtest_matcher = void;

  template <typename... Parameters, typename... Arguments>
  JudgeMatcher(const char* description, Judgement (*judge)(const Callable&, Parameters...),
               const Arguments&... arguments)
      : description_(description),
        judge_([=](const Callable& subject) { return judge(subject, arguments...); }) {}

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
  std::function<Judgement(const Callable&)> judge_;
};

inline auto IsPosteriorSampler(const SamplerDemands& demands = {},
                               const JudgeOptions& options = {}) {
  return JudgeMatcher("a sampler of the posterior", judge_sampler, demands, options);
}

inline auto IsKalmanFilter(const JudgeOptions& options = {}) {
  return JudgeMatcher("the Kalman filter", judge_filter, options);
}

inline auto IsExtendedKalmanFilter(const JudgeOptions& options = {}) {
  return JudgeMatcher("the extended Kalman filter", judge_extended, options);
}

inline auto IsFilterOf(const FixedModel& model, const JudgeOptions& options = {}) {
  return JudgeMatcher("the Kalman filter of the model", judge_fixed_filter, model, options);
}

inline auto IsParticleFilter(const ParticleDemands& demands = {},
                             const JudgeOptions& options = {}) {
  return JudgeMatcher("a particle filter", judge_particle_filter, demands, options);
}

inline auto IsResampler(const JudgeOptions& options = {}) {
  return JudgeMatcher("an unbiased resampler", judge_resampler, options);
}

inline auto IsEnsembleUpdate(EnsembleKind kind, const JudgeOptions& options = {}) {
  return JudgeMatcher("an ensemble Kalman update", judge_ensemble, kind, options);
}

inline auto IsWassersteinDistance(const JudgeOptions& options = {}) {
  return JudgeMatcher("the Wasserstein distance", judge_distance, options);
}

inline auto IsInvariantFor(const Draw& exact, const JudgeOptions& options = {}) {
  return JudgeMatcher("a kernel that keeps the law", judge_invariance, exact, options);
}

inline auto IsReversibleFor(const Draw& exact, const JudgeOptions& options = {}) {
  return JudgeMatcher("a reversible kernel for the law", judge_reversibility, exact, options);
}

inline auto IsPosteriorKernel(Index steps = 3, const JudgeOptions& options = {}) {
  return JudgeMatcher("a kernel that keeps its model's posterior", judge_model, steps, options);
}

inline auto IsDensityOf(const Simulator& simulate, const DensityParts& parts = {},
                        const JudgeOptions& options = {}) {
  return JudgeMatcher("the log-density of the simulator", judge_density, simulate, parts, options);
}

inline auto IsCalibrated(const CalibrationDemands& demands = {}, const JudgeOptions& options = {}) {
  return JudgeMatcher("a calibrated inference", judge_calibration, demands, options);
}

}  // namespace bayescheck
