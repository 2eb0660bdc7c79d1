#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/core/random.hpp>

namespace bayescheck {

/// From N weights that sum to 1, the number of copies of each particle.
using Resampler = std::function<Vector(const Vector& weights, Random&)>;

/// Are the counts whole, do they sum to N, and have they the means N·w? `draws` counts calls.
Judgement judge_resampler(const Resampler& resampler, const JudgeOptions& options = {});

struct ResamplingProblem {
  Vector weights;
  Index repeats = 1;
  std::uint32_t seed = 0;
};

namespace judging {
Judge resampler_judge();
inline const bool resampler_listed = enlist(resampler_judge);
}  // namespace judging

}  // namespace bayescheck
