#pragma once

#include <bayescheck/check/judgement.hpp>

namespace bayescheck {

/// The gain comes from the members' sample covariance, over N − 1, and the given R.
struct AnalysisProblem {
  Matrix members, H, R;
  Vector y;
  std::uint32_t seed = 0;
};

/// It returns the updated members.
using Analysis = std::function<Matrix(const AnalysisProblem&)>;

/// The last is for schemes that are exact only for large ensembles, such as ES-MDA.
enum class EnsembleKind : std::uint8_t { stochastic, square_root, asymptotic };

/// Is it the ensemble Kalman update of that kind?
Judgement judge_ensemble(const Analysis& analysis, EnsembleKind kind,
                         const JudgeOptions& options = {});

/// The asymptotic kind, where a mean may be off by `slack` sds beyond the bias of its 500 members,
/// and an sd by that share. `judge_ensemble` allows 0.02. `draws` counts updates.
Judgement judge_large_ensemble(const Analysis& analysis, double slack,
                               const JudgeOptions& options = {});

namespace judging {
Judge ensemble_judge();
inline const bool ensemble_listed = enlist(ensemble_judge);
}  // namespace judging

}  // namespace bayescheck
